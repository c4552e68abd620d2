import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useTags } from '../api/lists';
import { Field } from '../ui/field';

interface Props {
  name?: string;
  tags: string[];
  change: (tags: string[]) => void;
}

/** What is being typed is a tag already, so that sending the form cannot lose it. */
export function TagsField({ name = 'tags', tags, change }: Props): ReactNode {
  const [[typed, setTyped], known] = [useState(''), useTags()];
  const done = typed.trim() === '' ? tags : tags.slice(0, -1);
  const set = (finished: string[], text: string): void => {
    setTyped(text);
    change([...finished, text.trim()].filter(Boolean));
  };
  const type = (text: string): void => {
    const parts = text.split(',');
    set([...new Set([...done, ...parts.slice(0, -1).map((part) => part.trim())])], parts.at(-1) ?? '');
  };
  return (
    <Field name={name} label="Tags">
      {(wiring) => (
        <div className="tags-input">
          {done.map((tag, at) => (
            <button
              key={tag}
              type="button"
              className="badge"
              aria-label={`Remove the tag ${tag}`}
              onClick={() => set(done.toSpliced(at, 1), typed)}
            >
              <span className="clip">{tag}</span> <X />
            </button>
          ))}
          <input
            {...wiring}
            list={`${wiring.id}-known`}
            autoComplete="off"
            placeholder={done.length === 0 ? 'Separated by commas' : undefined}
            value={typed}
            onChange={({ target }) => type(target.value)}
            onKeyDown={(event) => {
              if (event.key === 'Backspace' && typed === '') set(done.slice(0, -1), '');
              if (event.key !== 'Enter' || typed.trim() === '' || event.nativeEvent.isComposing) return;
              event.preventDefault();
              type(`${typed},`);
            }}
          />
          <datalist id={`${wiring.id}-known`}>
            {known.map((tag) => (
              <option key={tag} value={tag} />
            ))}
          </datalist>
        </div>
      )}
    </Field>
  );
}
