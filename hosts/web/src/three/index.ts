/** Sinew's characters as objects of three.js, for its `WebGLRenderer`. */

export { Actor, type ActorOptions } from "./actor.js";
export { Character } from "./character.js";
export { CrowdMember, InstancedCrowd } from "./crowd.js";
export { DrivenCharacter } from "./driven.js";
export { SinewLoader } from "./loader.js";
export { Model, type ModelMesh } from "./model.js";
