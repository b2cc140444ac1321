/** Skeletal animation for the web. Units are metres, seconds and radians; space is right-handed with Y up. */

export { Asset, type Box } from "./asset.js";
export { Controller, type ControllerOptions, type StateEvent } from "./controller.js";
export { Crowd } from "./crowd.js";
export type * from "./description.js";
export { Frame, type PaletteFormat } from "./frame.js";
export type { Ground } from "./ground.js";
export { Solver, type GoalOptions, type Limit, type SolverOptions } from "./ik.js";
export { Layer, type LayerOptions, type PlayOptions } from "./layer.js";
export type { Paths, SteerOptions } from "./locomotion.js";
export type * from "./model.js";
export { Player, type Detail, type PlayerEvent, type PlayerOptions, type RootMotion } from "./player.js";
export { Ragdoll, type Body, type BodyLink } from "./ragdoll.js";
export { Snapshot } from "./snapshot.js";
export type { Source } from "./source.js";
export type * from "./values.js";
export { init } from "./wasm/instance.js";
