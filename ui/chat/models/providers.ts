// Starting points for an endpoint.
import type { Endpoint } from "../../lib/generated/host";

export interface EndpointDraft {
  id: string | null;
  name: string;
  endpoint: Endpoint;
}

export const FORMATS: Record<string, string> = {
  openai: "OpenAI-compatible",
  anthropic: "Anthropic",
  gemini: "Gemini",
};

export function draft(name: string, format: string, url: string): EndpointDraft {
  return { id: null, name, endpoint: { format, url, key: null } };
}

export const PROVIDERS: EndpointDraft[] = [
  draft("Anthropic", "anthropic", "https://api.anthropic.com/v1"),
  draft("OpenAI", "openai", "https://api.openai.com/v1"),
  draft("Gemini", "gemini", "https://generativelanguage.googleapis.com/v1beta"),
];
