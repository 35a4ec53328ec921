import { relative, sep } from 'node:path';
import ts from 'typescript';
import { constantReader } from './constants.mjs';

/** The names in a type such as `Required<HeroOptions> & ModelInputs`. */
function namesOf(type) {
  const inner = [...(type.aliasTypeArguments ?? []), ...(type.isIntersection() ? type.types : [])];
  return [type.aliasSymbol?.name, type.symbol?.name, ...inner.flatMap(namesOf)].filter(Boolean);
}

/**
 * Finds every place where the code gives an option its default. These are the forms that it knows:
 *
 * - `{ heads = 8 } = options`, `options.heads ?? 8` and `{ heads: 8, ...options }`
 * - `withDefaults(DEFAULTS, options)`, and a typed constant whose name ends in `DEFAULTS`
 * - `heads: z.int().default(8)` and a parameter `heads = 8`, which count only in the file that declares the option
 *
 * It gives a function of an option, `{ name, file, line }`, and of the names of the types that have it, the nearest
 * first, so that a model's default hides that of its layers. That lists the option's defaults as
 * `{ value, code, place, isFallback }`, where a fallback is the right side of `??`, or is given under another type. An
 * option that is only passed on has none of its own, and gets those of every option of its name, marked `isNamesake`.
 */
export function findRealDefaults(program, root) {
  const checker = program.getTypeChecker();
  const { constantOf, entriesOf, entriesOfProperty } = constantReader(checker);
  const typeAt = (node) => checker.getNonNullableType(checker.getTypeAtLocation(node));
  const fileOf = (node) => relative(root, node.getSourceFile().fileName).replaceAll(sep, '/');
  const placeOf = (node) =>
    `${fileOf(node)}:${node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
  const found = new Map();

  /** @param type - That of the options, if it is known. */
  function add(name, expression, type) {
    if (!name) return;
    const property = type?.getProperty(name);
    if (type && !property) return;
    if (!found.has(name)) found.set(name, []);
    found.get(name).push({
      real: {
        value: constantOf(expression),
        code: expression.getText(),
        place: placeOf(expression),
        isFallback: expression.parent.right === expression,
      },
      owners: type ? namesOf(type) : [],
      homes: property?.declarations?.map((declaration) => placeOf(declaration.name ?? declaration)) ?? [
        fileOf(expression),
      ],
    });
  }

  function addAll(entries, type) {
    for (const [name, expression] of entries) add(name, expression, type);
  }

  function addBound(element, expression) {
    const pattern = element.parent;
    if (!ts.isObjectBindingPattern(pattern)) return;
    const isUntyped = ts.isParameter(pattern.parent) && !pattern.parent.type && pattern.parent.initializer;
    add((element.propertyName ?? element.name).text, expression, isUntyped ? undefined : typeAt(pattern));
  }

  function addCoalesced({ left, right }) {
    if (ts.isBinaryExpression(left)) {
      // In `a.step ?? b.step ?? 2`, the first may never come to the last.
      if (ts.isPropertyAccessExpression(left.left)) add(left.left.name.text, right);
      return addCoalesced({ left: left.right, right });
    }
    if (ts.isPropertyAccessExpression(left)) return add(left.name.text, right, typeAt(left.expression));
    const declaration = ts.isIdentifier(left) && checker.getSymbolAtLocation(left)?.valueDeclaration;
    if (declaration && ts.isBindingElement(declaration)) addBound(declaration, right);
  }

  function addOverridden({ properties }) {
    const at = properties.findLastIndex(ts.isSpreadAssignment);
    if (at < 1 || !ts.isIdentifier(properties[at].expression)) return;
    const entries = new Map(properties.slice(0, at).flatMap(entriesOfProperty));
    if (entries.size > 0 && entriesOf(properties[at].expression).size === 0)
      addAll(entries, typeAt(properties[at].expression));
  }

  function addCalled({ expression, arguments: [first, second], parent }) {
    if (expression.text === 'withDefaults') addAll(entriesOf(first), typeAt(second));
    if (expression.name?.text === 'default' && ts.isPropertyAssignment(parent)) add(parent.name.text, first);
  }

  function visit(node) {
    const { initializer, name } = node;
    if (ts.isBindingElement(node) && initializer) addBound(node, initializer);
    if (ts.isParameter(node) && initializer && ts.isIdentifier(name)) add(name.text, initializer);
    if (node.operatorToken?.kind === ts.SyntaxKind.QuestionQuestionToken) addCoalesced(node);
    if (ts.isObjectLiteralExpression(node)) addOverridden(node);
    if (ts.isCallExpression(node)) addCalled(node);
    if (ts.isVariableDeclaration(node) && node.type && initializer && name.text?.endsWith('DEFAULTS'))
      addAll(entriesOf(initializer), typeAt(name));
    ts.forEachChild(node, visit);
  }

  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile) visit(file);

  return ({ name, file, line }, owners) => {
    const named = found.get(name) ?? [];
    const own = named.filter(({ homes }) => homes.includes(`${file}:${line}`));
    const owned = owners.map((owner) => own.filter((site) => site.owners.includes(owner)));
    const nearestFirst = [
      ...owned.map((sites) => ({ sites })),
      { sites: own, marks: { isFallback: true } },
      { sites: named.filter(({ homes }) => homes.includes(file)) },
      { sites: named, marks: { isNamesake: true } },
    ];
    const nearest = nearestFirst.find(({ sites }) => sites.length > 0);
    return nearest?.sites.map(({ real }) => ({ ...real, ...nearest.marks })) ?? [];
  };
}
