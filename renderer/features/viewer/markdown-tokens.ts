import { Lexer, type Token } from 'marked';

/** Some inputs cost the lexer the square of their length, or worse, so it gets short pieces and a deadline. */
const LONGEST_INLINE = 3000;
const BUDGET_MS = 50;

class BoundedLexer extends Lexer {
  readonly #deadline = performance.now() + BUDGET_MS;

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length <= LONGEST_INLINE && performance.now() < this.#deadline)
      return super.inlineTokens(source, tokens);
    tokens.push({ type: 'text', raw: source, text: source });
    return tokens;
  }
}

/** Nothing if the text is nested too deeply to be Markdown that anyone meant. */
export function lexMarkdown(text: string): Token[] | undefined {
  if (/^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}/m.test(text)) return undefined;
  return new BoundedLexer({ gfm: true }).lex(text);
}
