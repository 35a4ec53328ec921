/** The arrays whose names start with `prefix`, by the rest of their names. */
export const arraysUnder = (arrays, prefix, convert = (array) => array) =>
  Object.fromEntries(
    Object.entries(arrays).flatMap(([name, array]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), convert(array)]] : [],
    ),
  );
