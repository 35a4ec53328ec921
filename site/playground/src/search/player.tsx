import type { Ref } from 'preact';
import { useState } from 'preact/hooks';

export interface Playable {
  readonly name: string;
  readonly url: string;
}

interface PlayerProps {
  readonly video: Playable;
  readonly element: Ref<HTMLVideoElement>;
  onError(): void;
}

export function Player({ video, element, onError }: PlayerProps) {
  const [hasPicture, setHasPicture] = useState(true);
  return (
    <div class="player">
      {/* biome-ignore lint/a11y/useMediaCaption: the sample is silent, and any other video is the visitor's own. */}
      <video
        ref={element}
        class={hasPicture ? undefined : 'sound'}
        src={video.url}
        controls
        playsInline
        preload="auto"
        aria-label={`Player of ${video.name}`}
        onLoadedMetadata={({ currentTarget }) => setHasPicture(currentTarget.videoWidth > 0)}
        onError={onError}
      />
      {!hasPicture && <p class="note">This browser plays only the sound of this file.</p>}
    </div>
  );
}

/** Takes the place of a player that has failed. */
export function NoPlayer({ name }: Playable) {
  return (
    <p class="notice" role="alert">
      <span>
        This browser cannot play <bdi>{name}</bdi>. Look up the times in another player, or convert the file to MP4.
      </span>
    </p>
  );
}
