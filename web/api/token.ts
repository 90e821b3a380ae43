// Storage belongs to this origin alone. A cookie would also be sent to every other port on the machine.
const STORAGE_KEY = 'ctxkit.token';

/** Moves a sign-in link's token out of the address bar. True when there was one. */
export function takeTokenFromAddress(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  localStorage.setItem(STORAGE_KEY, token);
  history.replaceState(null, '', `${location.pathname}${location.search}`);
  return true;
}

export function authorization(): Record<string, string> {
  const token = localStorage.getItem(STORAGE_KEY);
  return token ? { Authorization: `Bearer ${token}` } : {};
}
