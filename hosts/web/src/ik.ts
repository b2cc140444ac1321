import type { Frame } from "./frame.js";
import { checkOptions, NO_OPTIONS } from "./checks.js";
import type { MatrixLike, QuaternionLike, VectorLike } from "./values.js";
import { check, wasm } from "./wasm/instance.js";
import { name } from "./wasm/names.js";
import type { Resource } from "./wasm/resource.js";
import { floatAt, floats, matrix, maybeQuaternion, maybeVector, room } from "./wasm/scratch.js";

/** Relative to the rest pose. A hinge turns about its axis; a ball keeps within its cone, and twists from `min` to `max`. */
export type Limit =
  "fixed" | { hinge: VectorLike; min: number; max: number } | { cone?: number; min?: number; max?: number };

export type SolverOptions =
  | { type: "twoBone"; root: string; middle: string; tip: string; softness?: number }
  | { type: "chain"; root: string; tip: string; limits?: Readonly<Record<string, Limit>> }
  | {
      type: "lookAt";
      root: string;
      tip: string;
      forward?: VectorLike;
      limits?: Readonly<Record<string, Limit>>;
    }
  | { type: "aim"; side: "left" | "right"; barrel?: MatrixLike };

export interface GoalOptions {
  /** From 0 to 1. */
  weight?: number;
  /** Where an elbow or a knee points to. */
  pole?: VectorLike;
  /** The tip's. */
  rotation?: QuaternionLike;
}

type Owner = Resource & { frame: Frame };

const GOAL_OPTIONS = ["weight", "pole", "rotation"];

function newSolver(character: number, options: SolverOptions): number {
  switch (options.type) {
    case "twoBone": {
      checkOptions(options, ["type", "root", "middle", "tip", "softness"]);
      const { root, middle, tip, softness = 0 } = options;
      return wasm.solver_two_bone(character, name(root), name(middle), name(tip), softness);
    }
    case "chain":
      checkOptions(options, ["type", "root", "tip", "limits"]);
      return wasm.solver_chain(character, name(options.root), name(options.tip));
    case "lookAt":
      checkOptions(options, ["type", "root", "tip", "forward", "limits"]);
      return wasm.solver_look_at(
        character,
        name(options.root),
        name(options.tip),
        maybeVector(options.forward),
      );
    case "aim":
      checkOptions(options, ["type", "side", "barrel"]);
      return wasm.solver_aim(character, name(options.side), options.barrel ? matrix(options.barrel) : 0);
    default:
      throw new TypeError("a solver's type must be twoBone, chain, lookAt or aim");
  }
}

function addLimit(solver: number, character: number, joint: string, limit: Limit): void {
  const parts: { hinge?: VectorLike; min?: number; max?: number; cone?: number } =
    limit === "fixed" ? {} : limit;
  checkOptions(parts, ["hinge", "cone", "min", "max"]);
  const { hinge, min = -Math.PI, max = Math.PI, cone = Math.PI } = parts;
  const angles = floats([min, max, cone], 3);
  check(wasm.solver_limit(solver, character, name(joint), limit === "fixed", maybeVector(hinge), angles));
}

/** One of a player's solvers of inverse kinematics. It does nothing until it has a goal. */
export class Solver {
  readonly #player: Owner;
  readonly #index: number;

  /** @internal */
  constructor(player: Owner, options: SolverOptions) {
    const solver = check(newSolver(player.handle, options));
    try {
      const limits = "limits" in options ? options.limits : undefined;
      for (const [joint, limit] of Object.entries(limits ?? {}))
        addLimit(solver, player.handle, joint, limit);
      this.#index = check(wasm.ik_add(player.handle, solver));
    } finally {
      wasm.solver_free(solver);
    }
    this.#player = player;
  }

  /** The position is in model space. `null` takes the goal away. */
  setGoal(position: VectorLike | null, options: GoalOptions = NO_OPTIONS): void {
    checkOptions(options, GOAL_OPTIONS);
    const pole = maybeVector(options.pole);
    const rotation = maybeQuaternion(options.rotation);
    const weight = options.weight ?? 1;
    check(wasm.ik_set_goal(this.#player.handle, this.#index, maybeVector(position), weight, pole, rotation));
  }

  /** How far it fell short in the last evaluation: 0 if it reached the goal, and `null` if it did not run. A look-at gives radians. */
  get miss(): number | null {
    const distance = room(1);
    const outcome = check(
      wasm.frame_outcome(this.#player.frame.handle, this.#player.handle, this.#index, distance),
    );
    if (outcome === 0) return null;
    return outcome === 1 ? floatAt(distance) : 0;
  }
}
