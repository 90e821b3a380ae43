import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { takeTokenFromAddress } from './api/token';
import { App } from './app/app';
import { applySavedTheme } from './app/theme';
import './styles.css';

applySavedTheme();

// Opening a sign-in link in a tab that already shows its page changes only the fragment.
addEventListener('hashchange', () => void takeTokenFromAddress().then((isNew) => isNew && location.reload()));

void takeTokenFromAddress().then(() =>
  createRoot(document.querySelector('#root') ?? document.body).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
