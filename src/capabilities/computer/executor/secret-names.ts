const PASSWORD =
  /pass(word|code|phrase|wort|wd)|\bPIN\b|kennwort|mot de passe|contraseña|\bsenha\b|wachtwoord|пароль|密[码碼]|口令|パスワード|暗証番号|비밀번호/i;
/** A bare "key" is too common, and "token" or "secret" must end the label, unlike in "Token limit" or "Secret Santa". */
const KEY =
  /(api|access|secret|private|recovery)[ _-]?key|(token|secret)\s*(\(.*\))?[\s:：*]*$|(seed|recovery) phrase|[密私秘][钥鑰]|令牌/i;
const CARD_CODE = /\bCV[VC]2?\b|security code|安全[码碼]/i;

/** Whether a field with this label holds what must not go to a model, even where its text is visible. */
export function namesSecret(label: string): boolean {
  return [PASSWORD, KEY, CARD_CODE].some((words) => words.test(label));
}
