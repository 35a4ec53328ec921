/** For messages that quote an argument, since a database's URL may have been typed in the wrong place. */
export const withoutPasswords = (message: string): string =>
  message.replace(/(:\/+[^\s:/]*:).*@/g, '$1***@').replace(/(password=)[^\s&']*/gi, '$1***');
