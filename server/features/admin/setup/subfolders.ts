import type { Host } from '#hosts/host';

/** For a host that has only the project's hooks, and looks for them only where it was started. */
export function subfolderAdvice({ name, title }: Host): string {
  return `${title} runs this project's hooks only when started at its root. For sessions in a subfolder, run \`ctxkit install ${name} --global\`.`;
}
