import { button } from './dom';

const STORAGE_KEY = 'cdk-safe-queues-theme';

/** Applies the theme that the reader last chose, and returns the button that switches it. */
export function themeSwitch(): HTMLButtonElement {
  const { style } = document.documentElement;
  withStorage((storage) => (style.colorScheme = storage.getItem(STORAGE_KEY) ?? ''));

  const switchTheme = (): void => {
    const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
    const isDark = style.colorScheme ? style.colorScheme === 'dark' : prefersDark;
    style.colorScheme = isDark ? 'light' : 'dark';
    withStorage((storage) => storage.setItem(STORAGE_KEY, style.colorScheme));
  };
  const label = 'Switch between light and dark';
  return button('', switchTheme, { class: 'theme-switch', 'aria-label': label, title: label });
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A sandboxed viewer of build artifacts denies storage, so there the choice lasts until a reload.
  }
}
