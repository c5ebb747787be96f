import { setAttribute } from './in-place';
import { button, Child, element } from '../../../pages/browser/dom';

export function field(label: string, control: HTMLElement): HTMLElement {
  return element('label', 'field', element('span', {}, label), control);
}

export function textInput(value = '', placeholder = ''): HTMLInputElement {
  return element('input', { type: 'text', value, placeholder, spellcheck: 'false', autocomplete: 'off' });
}

export function codeInput(value: string, rows: number, placeholder = ''): HTMLTextAreaElement {
  return element('textarea', { rows: `${rows}`, placeholder, spellcheck: 'false' }, value);
}

/** Undefined for a field that is empty. Throws an error that names the field. */
export function jsonIn(input: HTMLTextAreaElement, name: string): unknown {
  try {
    return input.value.trim() === '' ? undefined : JSON.parse(input.value);
  } catch (error) {
    throw new Error(`${name} must be a JSON object. ${(error as Error).message}.`);
  }
}

/** Its submit button sends it, and so does Ctrl+Enter in any field. */
export function form(onSubmit: () => void, ...children: Child[]): HTMLFormElement {
  const root = element('form', { class: 'stack', novalidate: 'novalidate' }, children);
  root.addEventListener('submit', (event) => {
    event.preventDefault();
    onSubmit();
  });
  root.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) root.requestSubmit();
  });
  return root;
}

/** Buttons side by side, of which the server decides which is pressed. */
export class Choice<Value> {
  readonly root: HTMLElement;
  private readonly buttons: ReadonlyMap<Value, HTMLButtonElement>;

  constructor(label: string, options: readonly (readonly [Value, string])[], choose: (value: Value) => void) {
    this.buttons = new Map(
      options.map(([value, text]) => [value, button(text, () => choose(value), { 'data-value': `${value}` })]),
    );
    this.root = element('div', { class: 'segments', role: 'group', 'aria-label': label }, [...this.buttons.values()]);
  }

  public show(chosen: Value): void {
    for (const [value, each] of this.buttons) setAttribute(each, 'aria-pressed', `${value === chosen}`);
  }
}

/** Asks before something is destroyed. Escape and Cancel both answer no. */
export function confirmed(question: string, consequence: string, verb: string): Promise<boolean> {
  const dialog = element(
    'dialog',
    { class: 'card', 'aria-labelledby': 'question' },
    element('h2', { id: 'question' }, question),
    element('p', 'muted', consequence),
    element(
      'div',
      'buttons',
      button('Cancel', () => dialog.close()),
      button(verb, () => dialog.close(verb), { class: 'destructive' }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    }),
  );
}
