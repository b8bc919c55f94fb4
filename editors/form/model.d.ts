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
  group?: string;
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
  revision?: string;
  /** What the deployment is called and where it is, unless the user says. */
  name?: string;
  namespace?: string;
  unknownFields?: string[];
}

/** Each allows a step that could lose something, as the flag of that name does. */
export type Permission = "prune" | "force-conflicts" | "take-over" | "drop-unknown-fields" | "delete-volumes" | "delete-crds" | "delete-namespaces";

/** Which deployment is meant. An empty member leaves the choice to the host. */
export interface Place {
  name: string;
  /** The namespace or the stack. */
  destination: string;
}

export interface Located extends Place {
  platform: Platform;
}

export interface RunRequest extends Located {
  dryRun: boolean;
  allow: Permission[];
  /** The context that the user agreed to. */
  context?: string;
}

export interface DeployRequest extends RunRequest {
  values: Values;
  /** The template's, as of the preview. */
  revision: string;
  regenerate: string[];
  diff?: boolean;
  wait?: boolean;
}

/** An entry of what `kyaml list -o json` prints. */
export interface Deployment {
  name: string;
  platform: Platform;
  namespace?: string;
  stack?: string;
  status: string;
  updated?: string;
}

/** What the user has typed, without the passwords. */
export interface Draft extends Place {
  values: Values;
}

export interface Target {
  context: string;
  description: string;
}

export interface Result {
  object: string;
  namespace?: string;
  status:
    | "created" | "updated" | "unchanged" | "applied" | "valid" | "unchecked" | "failed" | "skipped" | "unknown"
    | "pruned" | "deleted" | "absent" | "kept" | "waiting" | "ready";
  message?: string;
  needs?: Permission;
  conflict?: string;
  changes?: Change[];
}

export interface Change {
  path: string;
  before?: unknown;
  after?: unknown;
}

/** What `kyaml apply --report json` prints. */
export interface Report {
  target: Target;
  deployment: { name: string; namespace?: string; existed: boolean; recorded: boolean; takenFrom?: string; generated?: string[] };
  dryRun: boolean;
  ok: boolean;
  results: Result[];
  removals?: Result[];
  rollouts?: Result[];
  summary: string;
  cautions?: string[];
  notes?: string[];
}

/** A line of what `kyaml apply --report jsonl` prints. */
export interface ReportLine {
  result?: Result;
  report?: Report;
}

export type Progress = (result: Result) => void;

/** All that the form needs from around it. A browser and VS Code each supply one. */
export interface Host {
  render(request: RenderRequest): Promise<Rendering>;
  deploy(request: DeployRequest, progress?: Progress): Promise<Report>;
  remove(request: RunRequest, progress?: Progress): Promise<Report>;
  /** Lists the template's own. */
  deployments(platform: Platform): Promise<Deployment[]>;
  values(deployment: Located): Promise<Values>;
  /** Reads a file that the user picks, and gives null if they cancel. */
  loadValues(): Promise<Values | null>;
  keepDraft(draft: Draft): Promise<void>;
  copy(text: string): Promise<void>;
  /** Gives false if the user cancels. */
  save(file: { name: string; text: string }): Promise<boolean>;
}

/** A template as a host shows it. */
export interface Subject {
  form: Form;
  /** Why the form cannot deploy, or empty if it can. */
  whyNoDeploy: string;
  /** What to start from, in place of the defaults. */
  draft?: Draft | undefined;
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
  /** The one that the server was started with, or empty. */
  namespace: string;
}
