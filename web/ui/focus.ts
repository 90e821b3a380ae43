/** A ref for a control that appears because the person asked to type in it. */
export function focusAtEnd(control: HTMLTextAreaElement | null): void {
  control?.focus();
  control?.setSelectionRange(control.value.length, control.value.length);
}
