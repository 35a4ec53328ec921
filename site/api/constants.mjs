import ts from 'typescript';

const { SyntaxKind } = ts;

const KEYWORDS = { [SyntaxKind.TrueKeyword]: true, [SyntaxKind.FalseKeyword]: false, [SyntaxKind.NullKeyword]: null };

const ARITHMETIC = {
  [SyntaxKind.AsteriskToken]: (a, b) => a * b,
  [SyntaxKind.AsteriskAsteriskToken]: (a, b) => a ** b,
  [SyntaxKind.SlashToken]: (a, b) => a / b,
};

/** Reads the values of expressions without running them. */
export function constantReader(checker) {
  /** The expression that a constant's name, or a property of a constant, stands for. */
  function resolve(node) {
    if (ts.isAsExpression(node) || ts.isSatisfiesExpression(node) || ts.isParenthesizedExpression(node))
      return resolve(node.expression);
    if (ts.isPropertyAccessExpression(node)) {
      const value = entriesOf(node.expression).get(node.name.text);
      return value ? resolve(value) : node;
    }
    if (!ts.isIdentifier(node)) return node;
    const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
    let symbol = isShorthand
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    if (symbol?.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declaration = symbol?.valueDeclaration;
    const isConstant =
      declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
    return isConstant && declaration.initializer ? resolve(declaration.initializer) : node;
  }

  /** The expressions that one property or spread of an object literal gives, as `[key, expression]`. */
  function entriesOfProperty(property) {
    if (ts.isSpreadAssignment(property)) return [...entriesOf(property.expression)];
    return ts.isComputedPropertyName(property.name)
      ? []
      : [[property.name.text, property.initializer ?? property.name]];
  }

  /** The expression of each key of an object, as far as they are written out. */
  function entriesOf(node) {
    const object = resolve(node);
    return new Map(ts.isObjectLiteralExpression(object) ? object.properties.flatMap(entriesOfProperty) : []);
  }

  /** A number, string, boolean or null, or an array of those. It is undefined where only a run could tell. */
  function constantOf(expression) {
    const node = resolve(expression);
    if (ts.isNumericLiteral(node)) return Number(node.text);
    if (ts.isStringLiteralLike(node)) return node.text;
    if (
      ts.isPrefixUnaryExpression(node) &&
      node.operator === SyntaxKind.MinusToken &&
      ts.isNumericLiteral(node.operand)
    )
      return -node.operand.text;
    if (ts.isArrayLiteralExpression(node)) {
      const values = node.elements.map(constantOf);
      return values.includes(undefined) ? undefined : values;
    }
    if (!ts.isBinaryExpression(node)) return KEYWORDS[node.kind];
    const sides = [node.left, node.right].map(constantOf);
    return sides.includes(undefined) ? undefined : ARITHMETIC[node.operatorToken.kind]?.(...sides);
  }

  return { constantOf, entriesOf, entriesOfProperty };
}
