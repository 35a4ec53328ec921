interface PickerProps {
  readonly label: string;
  readonly accept: string;
  readonly file?: File;
  onPick(file?: File): void;
}

export function Picker({ label, accept, file, onPick }: PickerProps) {
  return (
    <div class="picker">
      <label>
        <b>{label}</b>
        <span class="note">{file ? <bdi>{file.name}</bdi> : 'Choose a file, or drop it here'}</span>
        <input
          type="file"
          accept={accept}
          onChange={({ currentTarget }) => {
            onPick(currentTarget.files?.[0]);
            // So that the same file can be chosen again.
            currentTarget.value = '';
          }}
        />
      </label>
      {file && (
        <button type="button" aria-label={`Remove the ${label.toLowerCase()}`} onClick={() => onPick()}>
          Remove
        </button>
      )}
    </div>
  );
}
