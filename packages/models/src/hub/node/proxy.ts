import type { Agent } from 'node:http';
import { VtgError } from '@vtg/metrics';

const variable = (name: string): string => process.env[name.toLowerCase()] || process.env[name.toUpperCase()] || '';

/** Whether `NO_PROXY` names the host or a domain that it is in, with or without its port. */
function isExempt({ hostname, port, protocol }: URL): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  const forms = [`.${host}`, `.${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  const entries =
    variable('no_proxy')
      .toLowerCase()
      .match(/[^,\s]+/g) ?? [];
  return entries.some((entry) => entry === '*' || forms.some((form) => form.endsWith(entry.replace(/^\*?\.?/, '.'))));
}

/** The proxy for a URL, by the rules of Python and curl. */
export function proxyFor(url: URL): string | undefined {
  const name = [`${url.protocol.slice(0, -1)}_proxy`, 'all_proxy'].find(variable);
  if (!name || isExempt(url)) return undefined;
  const proxy = variable(name).includes('://') ? variable(name) : `http://${variable(name)}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return proxy;
  const why = `${name.toUpperCase()} must be an http:// or https:// URL. A SOCKS proxy is not supported.`;
  throw new VtgError('MODEL_UNAVAILABLE', `No model can be downloaded: ${why}`);
}

/** The agent that goes through that proxy, if there is one. */
export async function proxyAgent(url: URL, signal?: AbortSignal): Promise<Agent | undefined> {
  const proxy = proxyFor(url);
  if (!proxy) return undefined;
  return url.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal })
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { signal });
}
