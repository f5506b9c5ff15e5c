/** Why something could not be done. It is read out as it appears. */
export function Problem({ text }: { text: string }) {
  return text ? (
    <p class="sentence warning" role="alert">
      {text}
    </p>
  ) : null;
}
