// Storage belongs to this origin alone. A cookie would also be sent to every other port on the machine.
const STORAGE_KEY = 'ctxkit.token';

async function isSignedIn(): Promise<boolean> {
  if (localStorage.getItem(STORAGE_KEY) === null) return false;
  const response = await fetch('/api/v1/hosts', { headers: authorization() }).catch(() => null);
  return response?.status !== 401;
}

/** Moves a sign-in link's token out of the address bar, and keeps it unless the one in hand works. True when it is kept. */
export async function takeTokenFromAddress(): Promise<boolean> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  history.replaceState(history.state, '', `${location.pathname}${location.search}`);
  if (await isSignedIn()) return false;
  localStorage.setItem(STORAGE_KEY, token);
  return true;
}

export function authorization(): Record<string, string> {
  const token = localStorage.getItem(STORAGE_KEY);
  return token ? { Authorization: `Bearer ${token}` } : {};
}
