import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The words of a moment. A long passage shows its first lines, and can be opened. */
export function Passage({ text }: { text: string }) {
  const words = useRef<HTMLParagraphElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [isCut, setCut] = useState(false);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => setCut(target.scrollHeight > target.clientHeight));
    observer.observe(words.current as HTMLElement);
    return () => observer.disconnect();
  }, [text]);

  return (
    <>
      <p ref={words} class={isOpen ? 'words' : 'words cut'} dir="auto">
        {text}
      </p>
      {(isCut || isOpen) && (
        <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </>
  );
}
