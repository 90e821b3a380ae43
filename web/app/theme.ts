const STORAGE_KEY = 'ctxkit.theme';

export function savedTheme(): string {
  return localStorage.getItem(STORAGE_KEY) ?? 'system';
}

export function applySavedTheme(): void {
  document.documentElement.dataset.theme = savedTheme();
}

export function saveTheme(theme: string): void {
  localStorage.setItem(STORAGE_KEY, theme);
  applySavedTheme();
}
