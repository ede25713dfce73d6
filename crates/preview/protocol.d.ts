// What the page and the server say to each other.

export type Pair = [number, number];

/** All that the user has changed. What is left out stays as the input has it. */
export interface Adjustments {
  setting: { size?: Pair; mesh?: string; color_space?: string; demo_textures?: boolean };
  path?: string;
  msaa?: number;
  time?: number;
  orbit: { yaw: number; pitch: number; zoom: number; pan: Pair };
  light: Partial<Light>;
  materials: Record<string, MaterialEdit>;
}

export interface Light {
  rotation: Pair;
  color: number[];
  intensity: number;
  shadows: string;
}

export interface MaterialEdit {
  numbers: Record<string, number[]>;
  textures: Record<string, { picture?: number; tiling?: number[]; offset?: number[] }>;
  keywords: Record<string, boolean>;
  queue?: number;
}

export interface Diagnostic {
  error: boolean;
  code: string;
  message: string;
  /** The source lines, notes and hint, as a terminal shows them. */
  detail: string;
}

export interface Reply<T> {
  answer: T | null;
  diagnostics: Diagnostic[];
  milliseconds: number;
  picture: Uint8ClampedArray<ArrayBuffer>;
}

export interface Answers {
  frame: { size: Pair; animated: boolean };
  buffer: { draws: Draw[]; view: BufferView | null };
  pixel: { pixel: Pair; color: number[]; draws: Touch[] };
  "not-finite": { found: Diagnostic | null; pixel: Pair | null };
  description: Description;
  thumbnail: object;
  "material-file": Download;
  "scene-file": Download;
}

export interface Download {
  name: string;
  text: string;
  notes: string[];
}

export interface Description {
  name: string;
  /** Only if the input or a flag asks for one. */
  size: Pair | null;
  time: number;
  path: string;
  color_space: string;
  msaa: number;
  /** That of the stage's subject. */
  mesh: string | null;
  has_model: boolean;
  demo_textures: boolean | null;
  pitch: number;
  light: Light | null;
  has_scene_file: boolean;
  materials: string[];
  material: Material | null;
}

export interface Material {
  name: string;
  shader: string;
  custom_editor: string | null;
  queue: number;
  properties: Property[];
  keywords: { name: string; enabled: boolean }[];
}

interface Labelled {
  name: string;
  label: string;
  attributes: string[];
  decorators: ({ header: string } | { space: number })[];
  read_only: boolean;
  gamma: boolean;
}

export interface Range {
  min: number;
  max: number;
  power?: number;
  integer?: boolean;
}

export type NumberProperty = Labelled & { value: number[] } & (
    | { control: "number"; integer: boolean }
    | ({ control: "slider" } & Range)
    | { control: "toggle" }
    | { control: "enum"; options: { label: string; value: number }[] }
    | { control: "color"; hdr: boolean }
    | { control: "vector" }
  );

export interface TextureProperty extends Labelled {
  control: "texture";
  dimension: string;
  default: string;
  normal: boolean;
  hdr: boolean;
  picture: string | null;
  has_tiling: boolean;
  tiling: Pair;
  offset: Pair;
}

export type Property = NumberProperty | TextureProperty;

export interface Place {
  file: string;
  line: number;
  text: string;
}

export interface Draw {
  number: number;
  purpose: string;
  object: number | null;
  shader: string;
  pass: string | null;
  place: Place | null;
  keywords: string[];
  state: string[];
}

export interface BufferView {
  draw: number;
  buffers: string[];
  shown: string;
  size: Pair;
  full_size: Pair;
  legend: [number, number[]][];
}

/** What is not finite is a word. */
export type Component = number | boolean | string;

export interface Value {
  name: string;
  type: string;
  value: Component[];
}

export interface PixelState {
  colors: Component[][];
  depth: Component | null;
  stencil: number | null;
}

export interface Touch extends Draw {
  before: PixelState;
  after: PixelState;
  fragments: Fragment[];
}

export interface Fragment {
  fate: string;
  explanation: string;
  primitive: number;
  front: boolean;
  depth: Component;
  outputs: Value[];
  runs: Run[];
}

export interface Run {
  stage: string;
  vertex: number | null;
  uniforms: Value[];
  steps: Step[];
  cut: boolean;
}

export interface Step {
  action: string;
  function?: string;
  pass?: number;
  place: Place | null;
  values: Value[];
  steps?: Step[];
}
