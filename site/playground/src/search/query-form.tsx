import { Failure } from './messages.js';

/** A query that was sent. Each is a new object, so that the same words can be sent again. */
export interface Asked {
  readonly query: string;
  readonly language?: string;
}

interface QueryFormProps {
  readonly id: string;
  readonly text: string;
  onText(text: string): void;
  onAsk(asked: Asked): void;
}

export function QueryForm({ id, text, onText, onAsk }: QueryFormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) onAsk({ query: text.trim() });
        else onText('');
      }}
    >
      <label for={id}>Describe a moment</label>
      <div class="row">
        <input
          id={id}
          type="text"
          dir="auto"
          enterkeyhint="search"
          autocomplete="off"
          required
          value={text}
          onInput={({ currentTarget }) => onText(currentTarget.value)}
        />
        <button type="submit" class="primary">
          Find
        </button>
      </div>
    </form>
  );
}

interface QueryFailureProps {
  readonly message: string;
  readonly asked: Asked;
  onAsk(asked: Asked): void;
}

/** Why a query has no answer, with the ways to send it again. */
export function QueryFailure({ message, asked, onAsk }: QueryFailureProps) {
  const isRefusal = message.startsWith('the query ');
  return (
    <Failure message={message}>
      {!isRefusal && (
        <button type="button" onClick={() => onAsk({ ...asked })}>
          Retry
        </button>
      )}
      {message.includes('--query-language') && (
        <button type="button" onClick={() => onAsk({ ...asked, language: 'en' })}>
          It is English
        </button>
      )}
    </Failure>
  );
}
