/** What `kyaml params -o json` prints. */
export interface Form {
  name: string;
  title?: string;
  description?: string;
  target: Platform;
  kinds: string[];
  parameters: Parameter[];
}

export type Platform = "kubernetes" | "swarm";

export interface Parameter {
  name: string;
  displayName: string;
  description?: string;
  type: "string" | "text" | "password" | "integer" | "number" | "boolean" | "enum";
  default?: string;
  required?: boolean;
  generated?: boolean;
  options?: string[];
  minimum?: number;
  maximum?: number;
}

/** Values by parameter name. A name that is left out takes its default, or is generated. */
export type Values = Record<string, string>;

export type Output = "kyaml" | "yaml" | "json";

export interface RenderRequest {
  values: Values;
  output: Output;
  /** A final manifest shows passwords and needs every value. A preview does neither. */
  final: boolean;
}

export interface Rendering {
  manifest: string;
  errors?: { name: string; message: string }[];
  warnings?: string[];
  generated?: Values;
}

export interface DeployRequest {
  platform: Platform;
  values: Values;
  dryRun: boolean;
  /** The namespace or the stack. Empty leaves the choice to the host. */
  destination: string;
  /** What the user should know before agreeing. */
  caution: string;
}

export interface Target {
  context: string;
  description: string;
}

export interface Result {
  object: string;
  namespace?: string;
  status: "created" | "updated" | "unchanged" | "applied" | "valid" | "unchecked" | "failed" | "skipped" | "unknown";
  message?: string;
}

/** What `kyaml apply --report json` prints. */
export interface Report {
  target: Target;
  dryRun: boolean;
  ok: boolean;
  results: Result[];
  summary: string;
  notes?: string[];
}

/** All that the form needs from around it. A browser and VS Code each supply one. */
export interface Host {
  render(request: RenderRequest): Promise<Rendering>;
  /** Asks before it changes anything, and gives null if the user declines. */
  deploy(request: DeployRequest): Promise<Report | null>;
  copy(text: string): Promise<void>;
  /** Gives false if the user cancels. */
  save(file: { name: string; text: string }): Promise<boolean>;
}

/** A template as a host shows it. */
export interface Subject {
  form: Form;
  /** Why the form cannot deploy, or empty if it can. */
  whyNoDeploy: string;
}

/** An entry of the list that `kyaml serve` offers. */
export interface Listing {
  id: string;
  title: string;
  description?: string;
  kinds: string[];
  base: boolean;
  /** Why the file cannot be used as it stands. */
  problem?: string;
}

export interface Catalog {
  templates: Listing[];
  allowApply: boolean;
}
