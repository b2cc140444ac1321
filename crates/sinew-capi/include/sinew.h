// Sinew: skeletal animation for games. This file is generated from the crate sinew-capi.
//
// Units      Metres, seconds and radians. Space is right-handed, with Y up. Text is UTF-8.
//
// Errors     A function that can fail returns a SinewStatus, and sinew_last_error() then tells why. Its
//            outputs are left as they were. A null pointer, a bad id or a short buffer is such a status.
//            Any other pointer must be valid, and a string must end in a zero. A list of no items may be
//            null.
//
// Ownership  A function whose last parameter is a `Handle **` gives you a handle to destroy. Handles keep
//            alive what they need, so destroy them in any order. Inputs are not kept. Every other pointer
//            that comes out is borrowed from the handle that was asked, until that is next changed or
//            destroyed.
//
// Threads    Any number of threads may use a handle at once through `const` pointers. A call that takes it
//            without `const` must have it alone. Handles may move between threads.
//
// Growth     Structs of options and of information may gain fields at their end, so they travel with their
//            size. Start options with their `_defaults` function. Null options mean the defaults.


#ifndef SINEW_H
#define SINEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In place of an index: there is none.
#define SINEW_NONE UINT32_MAX

// This header's version, as major * 1000000 + minor * 1000 + patch.
#define SINEW_VERSION 1000

// Palettes of matrices.
#define SINEW_SKINNING_LINEAR 0

// Palettes of dual quaternions.
#define SINEW_SKINNING_DUAL_QUAT 1

// Alpha is ignored.
#define SINEW_ALPHA_OPAQUE 0

// What is below the cutoff is not drawn.
#define SINEW_ALPHA_MASK 1

// It is blended over what is behind.
#define SINEW_ALPHA_BLEND 2

// A texture repeats.
#define SINEW_TILING_REPEAT 0

// Every other copy is mirrored.
#define SINEW_TILING_MIRROR 1

// Its edge goes on.
#define SINEW_TILING_CLAMP 2

// Root motion takes the height too.
#define SINEW_ROOT_HEIGHT 1

// Turning stays in the pose.
#define SINEW_ROOT_NO_YAW 2

// A channel of 1 float.
#define SINEW_VALUE_FLOAT 0

// Of 2 floats.
#define SINEW_VALUE_VEC2 1

// Of 3 floats.
#define SINEW_VALUE_VEC3 2

// Of 4 floats.
#define SINEW_VALUE_VEC4 3

// Of a quaternion as x, y, z, w.
#define SINEW_VALUE_QUAT 4

// A key goes on to the next in a straight line.
#define SINEW_KEY_LINEAR 0

// It holds, and then jumps.
#define SINEW_KEY_STEP 1

// It goes in a straight line, at the pace of its `ease`.
#define SINEW_KEY_EASED 2

// It goes along a Bezier curve with automatic handles.
#define SINEW_KEY_SMOOTH 3

// It goes along a Bezier curve with its own handles.
#define SINEW_KEY_BEZIER 4

// Plays to the end, and holds it.
#define SINEW_REPEAT_ONCE 0

// Starts over at each end.
#define SINEW_REPEAT_LOOP 1

// Turns round at each end.
#define SINEW_REPEAT_PING_PONG 2

// A layer has gone over to this clip.
#define SINEW_EVENT_CHANGE 0

// The clip has started over, or turned round.
#define SINEW_EVENT_LOOP 1

// The clip, played once, has ended.
#define SINEW_EVENT_END 2

// The clip has reached a marker.
#define SINEW_EVENT_MARKER 3

// The layer's clip has entered a marker range.
#define SINEW_EVENT_RANGE_BEGIN 4

// That range is over. Every begin gets its end, also when the clip is cut short.
#define SINEW_EVENT_RANGE_END 5

// A layer replaces what is below it.
#define SINEW_LAYER_OVERRIDE 0

// It adds how its clips differ from a reference pose.
#define SINEW_LAYER_ADDITIVE 1

// It replaces rotations in model space, so an attack points where it was animated to.
#define SINEW_LAYER_MODEL_SPACE 2

// A state was entered.
#define SINEW_STATE_ENTER 0

// A state was left.
#define SINEW_STATE_EXIT 1

// Transitions went round in a circle, and were stopped at this state.
#define SINEW_STATE_CYCLE 2

// FABRIK on the joints from `root` to `tip`.
#define SINEW_IK_CHAIN 0

// An arm or a leg of `root`, `middle` and `tip`, solved exactly.
#define SINEW_IK_TWO_BONE 1

// The joints from `root` to `tip` turn, so that the tip's `forward` points at the goal.
#define SINEW_IK_LOOK_AT 2

// FABRIK from `root` to several `tips`, with a goal for each.
#define SINEW_IK_TREE 3

// A joint turns only about its `axis`, from `min` to `max`.
#define SINEW_LIMIT_HINGE 0

// Its bone stays within `cone` of the rest pose, and twists from `min` to `max`.
#define SINEW_LIMIT_BALL 1

// It keeps its animated rotation.
#define SINEW_LIMIT_FIXED 2

// The character's own left.
#define SINEW_SIDE_LEFT 0

// The character's own right.
#define SINEW_SIDE_RIGHT 1

// Skinning functions in WGSL.
#define SINEW_SHADER_WGSL 0

// In GLSL 3.30, with no `#version` line.
#define SINEW_SHADER_GLSL_330 1

// In GLSL ES 1.00, as a whole vertex shader for GameMaker.
#define SINEW_SHADER_GLSL_ES_100 2

// 3×4 matrices by rows, as `SinewMatrix` has them: 12 floats a bone.
#define SINEW_LAYOUT_ROWS_3X4 0

// 4×4 matrices by columns: 16 floats a bone.
#define SINEW_LAYOUT_COLUMNS_4X4 1

// Named channels of keyframes, which can be edited.
typedef struct SinewAnimation SinewAnimation;

// Plays animations by name, with fades: for doors, lights and menus.
typedef struct SinewAnimator SinewAnimator;

// A skeleton with its skin, meshes, materials, clips and controllers. What was made from it keeps it as it
// was then.
typedef struct SinewAsset SinewAsset;

// One character: a player, which plays what it is told, or a controller, which decides. A controller takes
// a player's calls too.
typedef struct SinewCharacter SinewCharacter;

// Compressed motion for one skeleton. Changing the handle leaves alone the asset that it came from, and
// the characters that play it.
typedef struct SinewClip SinewClip;

// The poses of many characters, of any assets, by their index in the list last given. It gives the same bits as
// frames do, but faster.
typedef struct SinewCrowd SinewCrowd;

// The memory in which a pose is computed, and then that pose. Give each character its own, or share one on
// a thread. Used with another asset, it allocates anew.
typedef struct SinewFrame SinewFrame;

// The memory in which meshes are skinned on the CPU. Keep one, and use it again.
typedef struct SinewVertices SinewVertices;

// `SINEW_OK`, or one of `SINEW_ERROR_*`. Later versions may add more.
typedef int32_t SinewStatus;

// How many of each thing an asset has. Their indices go from 0.
typedef struct SinewAssetInfo {
    uint32_t joints;
    uint32_t bones;
    uint32_t meshes;
    uint32_t materials;
    uint32_t textures;
    uint32_t morphs;
    uint32_t clips;
    uint32_t controllers;
} SinewAssetInfo;

// A point or a direction.
typedef struct SinewVec3 {
    float x;
    float y;
    float z;
} SinewVec3;

// A rotation, as a quaternion.
typedef struct SinewQuat {
    float x;
    float y;
    float z;
    float w;
} SinewQuat;

// Scales, then rotates, then moves.
typedef struct SinewTransform {
    struct SinewVec3 translation;
    struct SinewQuat rotation;
    struct SinewVec3 scale;
} SinewTransform;

// A joint of a skeleton that is made in code.
typedef struct SinewJoint {
    // It need not be unique.
    const char *name;
    // The index of an earlier joint, or `SINEW_NONE`.
    uint32_t parent;
    // In parent space.
    struct SinewTransform rest;
} SinewJoint;

// An affine transform.
typedef struct SinewMatrix {
    // The rows that give x, y and z, each ending in its translation.
    float rows[3][4];
} SinewMatrix;

// A joint that moves vertices. A palette has an entry for each.
typedef struct SinewBone {
    // The joint's index.
    uint32_t joint;
    // The inverse bind matrix.
    struct SinewMatrix offset;
} SinewBone;

// Borrowed text with no zero at its end. Print it with `"%.*s", (int)text.length, text.data`.
typedef struct SinewText {
    // Never null.
    const char *data;
    // In bytes.
    size_t length;
} SinewText;

// One of an asset's joints.
typedef struct SinewJointInfo {
    // It need not be unique.
    struct SinewText name;
    // The index of an earlier joint, or `SINEW_NONE`.
    uint32_t parent;
    // In parent space.
    struct SinewTransform rest;
    // In model space.
    struct SinewMatrix rest_in_model;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved;
} SinewJointInfo;

// The bones that move one vertex, heaviest first, with weights that sum to 1.
typedef struct SinewInfluences4 {
    uint16_t bones[4];
    float weights[4];
} SinewInfluences4;

// The same for eight bones.
typedef struct SinewInfluences8 {
    uint16_t bones[8];
    float weights[8];
} SinewInfluences8;

// One draw call's vertices in the bind pose, in glTF's conventions. An attribute that it lacks is null.
typedef struct SinewMeshInfo {
    // It need not be unique.
    struct SinewText name;
    // The material's index, or `SINEW_NONE` for white.
    uint32_t material;
    // Indices in a primitive: 3 for triangles, 2 for lines and 1 for points.
    uint32_t corners;
    // The length of `indices`.
    size_t index_count;
    // Counter-clockwise from the front.
    const uint32_t *indices;
    // The number of items in each attribute.
    size_t vertex_count;
    // 3 floats a vertex.
    const float *positions;
    // 3 floats a vertex.
    const float *normals;
    // 4 floats a vertex, with the bitangent's sign last.
    const float *tangents;
    // Two sets, of 2 floats a vertex.
    const float *uvs[2];
    // 4 floats a vertex.
    const float *colors;
    // For a mesh with up to four bones a vertex.
    const struct SinewInfluences4 *influences4;
    // For a mesh with up to eight.
    const struct SinewInfluences8 *influences8;
    // The one bone that moves a rigid mesh, or else `SINEW_NONE`.
    uint32_t bone;
    // The number of morph targets.
    uint32_t targets;
    // Whether it is left out while no clip shows it, as a lower level of detail is. A frame tells what to draw.
    bool is_hidden_at_rest;
    // Zero. It keeps later fields out of the padding.
    uint8_t reserved[7];
} SinewMeshInfo;

// What one morph adds to some of a mesh's vertices at a weight of 1.
typedef struct SinewTargetInfo {
    // The morph's name.
    struct SinewText name;
    // The morph's index among a frame's weights.
    uint32_t morph;
    // The number of items in each list.
    size_t count;
    // The vertices that it moves.
    const uint32_t *vertices;
    // 3 floats an item.
    const float *positions;
    // 3 floats an item, or null.
    const float *normals;
    // 3 floats an item, or null.
    const float *tangents;
} SinewTargetInfo;

// How a material uses a texture.
typedef struct SinewTextureUse {
    // The texture's index, or `SINEW_NONE`.
    uint32_t texture;
    // 0 or 1.
    uint32_t uv_set;
    // `SINEW_TILING_*`, along u and v.
    uint32_t tiling[2];
    // Whether texels are drawn as squares.
    bool nearest;
} SinewTextureUse;

// A material, with the meanings of glTF's. Colours are linear.
typedef struct SinewMaterialInfo {
    struct SinewText name;
    float base_color[4];
    float metallic;
    float roughness;
    float emissive[3];
    // `SINEW_ALPHA_*`.
    uint32_t alpha;
    float alpha_cutoff;
    bool double_sided;
    struct SinewTextureUse base_color_texture;
    struct SinewTextureUse normal_texture;
    struct SinewTextureUse metallic_roughness_texture;
    struct SinewTextureUse emissive_texture;
    struct SinewTextureUse occlusion_texture;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved;
} SinewMaterialInfo;

// An image file, such as a PNG, for the engine to decode.
typedef struct SinewTextureInfo {
    struct SinewText name;
    const uint8_t *bytes;
    size_t byte_count;
} SinewTextureInfo;

// Describes a clip.
typedef struct SinewClipInfo {
    // It need not be unique.
    struct SinewText name;
    // In seconds.
    float duration;
    // 0 for parent space, 1 for model space, 2 for finished palettes.
    uint32_t level;
    // The number of markers.
    uint32_t markers;
    // Whether it is meant to loop.
    bool is_loop;
    // Whether its travel is kept apart from its pose.
    bool has_root_motion;
    // The memory that it takes.
    size_t byte_count;
    // In seconds. A clip that repeats plays from here to its end, and one that is played once from 0.
    float loop_start;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved;
    // The number of marker ranges.
    size_t range_count;
} SinewClipInfo;

// A named time in a clip, which fires an event.
typedef struct SinewMarker {
    struct SinewText name;
    float seconds;
} SinewMarker;

// A named span of a clip, in seconds, which fires an event as it begins and as it ends.
typedef struct SinewRange {
    struct SinewText name;
    float start;
    float end;
} SinewRange;

// A box along the axes.
typedef struct SinewBounds {
    struct SinewVec3 min;
    struct SinewVec3 max;
} SinewBounds;

// A point on a channel's graph.
typedef struct SinewPoint {
    // Its time.
    double seconds;
    // As many are used as the channel's values have.
    float value[4];
} SinewPoint;

// A keyframe. All zeros after `at` make a linear one.
typedef struct SinewKey {
    // Its time and value.
    struct SinewPoint at;
    // `SINEW_KEY_*`.
    uint32_t kind;
    // For `SINEW_KEY_EASED`: the four numbers of CSS's cubic-bezier.
    float ease[4];
    // For `SINEW_KEY_BEZIER`: the left and the right handle, as points on the graph.
    struct SinewPoint handles[2];
} SinewKey;

// How to play a clip.
typedef struct SinewPlay {
    // Set by `sinew_play_defaults`.
    uint32_t size;
    // `SINEW_REPEAT_*`; a loop by default.
    uint32_t repeat;
    // Seconds of cross-fade; 0 is a cut. Negative, as by default, takes the clips' own times.
    float fade;
    // The fade's pace, as the four numbers of CSS's cubic-bezier; linear by default.
    float ease[4];
    // 1 by default. A negative one plays backwards.
    float speed;
    // Seconds into the clip. Negative, as by default, is its start, or its end if it runs backwards.
    float start;
    // Unless it is 0, a level-2 clip computes the poses between its frames.
    uint32_t interpolate;
    // Unless it is 0, the fade is inertial: only the new clip is sampled, and the old pose keeps its momentum.
    // It needs a `fade` that is not negative.
    uint32_t inertial;
    // Unless it is 0, left and right are swapped.
    uint32_t mirror;
} SinewPlay;

// Something that happened to a clip in the last update.
typedef struct SinewEvent {
    // `SINEW_EVENT_*`. Ignore kinds that you do not know.
    uint32_t kind;
    // The layer's index.
    uint32_t layer;
    // How much the clip showed, from 0 to 1.
    float weight;
    // The clip's name.
    struct SinewText clip;
    // The marker's or the range's name, or else empty.
    struct SinewText marker;
} SinewEvent;

// How far an update has moved the character.
typedef struct SinewRootMotion {
    // Along the character's own axes, as they were before.
    struct SinewVec3 translation;
    // The turn about Y.
    float yaw;
} SinewRootMotion;

// How much pose work a character is worth. Clocks, events and root motion never skip.
typedef struct SinewDetail {
    // Set by `sinew_detail_defaults`.
    uint32_t size;
    // Updates for each pose; 1 by default. With 0 the character is hidden, and its last pose stays.
    uint32_t every;
    // Any number of the character's own, such as its index, to spread the work over the frames.
    uint32_t turn;
    // The level to play at, after `sinew_asset_add_level`; 0 by default.
    uint32_t level;
    // Unless it is 0, IK and feet fade out.
    uint32_t without_ik;
    // Unless it is 0, fingers, toes and the face stay at rest.
    uint32_t without_small_joints;
} SinewDetail;

// What a layer is doing.
typedef struct SinewLayerInfo {
    // The layer's name.
    struct SinewText name;
    // The name of the clip last asked for; empty without one.
    struct SinewText clip;
    // Where that clip is.
    float seconds;
    // The layer's own weight.
    float weight;
    // Whether there is no clip, or it has played to its end.
    bool is_finished;
    // Whether a cross-fade or an inertial transition is running.
    bool is_fading;
    // Zero. It keeps later fields out of the padding.
    uint8_t reserved[6];
} SinewLayerInfo;

// How a layer goes over those below. Its mask is the first of the three kinds that is given; by default it
// has none.
typedef struct SinewLayer {
    // Set by `sinew_layer_defaults`.
    uint32_t size;
    // `SINEW_LAYER_*`; an override by default.
    uint32_t mode;
    // From 0 to 1; 1 by default.
    float weight;
    // A mask of this joint and all below it, or `SINEW_NONE`.
    uint32_t mask_top;
    // A mask that is stored in the asset, or null.
    const char *mask_name;
    // A mask with a weight for each joint, or null.
    const float *mask_weights;
    // The length of `mask_weights`.
    size_t mask_weight_count;
    // For an additive layer, the clip that has the reference pose; null for the rest pose.
    const struct SinewClip *reference;
    // The time of that pose.
    double reference_seconds;
} SinewLayer;

// One of a controller's states.
typedef struct SinewState {
    // The layer's index.
    uint32_t layer;
    // The state's index in its layer.
    uint32_t state;
    // The state's name. One in a nested machine is named `Machine/State`.
    struct SinewText name;
} SinewState;

// Something that happened to a state in the last update.
typedef struct SinewStateEvent {
    // `SINEW_STATE_*`. Ignore kinds that you do not know.
    uint32_t kind;
    // The state.
    struct SinewState state;
} SinewStateEvent;

// How far a joint may turn from its rest pose.
typedef struct SinewLimit {
    uint32_t joint;
    // `SINEW_LIMIT_*`.
    uint32_t kind;
    struct SinewVec3 axis;
    float cone;
    float min;
    float max;
} SinewLimit;

// How much of a look-at's turn one joint takes.
typedef struct SinewShare {
    uint32_t joint;
    float share;
} SinewShare;

// An IK solver. Its kind tells which joints it needs.
typedef struct SinewSolver {
    // Set by `sinew_solver_defaults`.
    uint32_t size;
    // `SINEW_IK_*`; a chain by default.
    uint32_t kind;
    // The joint that stays in place.
    uint32_t root;
    // The elbow or the knee.
    uint32_t middle;
    // The joint that goes to the goal.
    uint32_t tip;
    // For a look-at, the gaze in the tip's own space; Z by default.
    struct SinewVec3 forward;
    // For two bones, the share of their length over which they ease into being straight; 0 by default.
    float softness;
    // For FABRIK, how near is near enough, as a share of the length.
    float tolerance;
    // For FABRIK, the most passes.
    uint32_t iterations;
    // For a tree.
    const uint32_t *tips;
    // The length of `tips`.
    size_t tip_count;
    // For all but two bones.
    const struct SinewLimit *limits;
    // The length of `limits`.
    size_t limit_count;
    // For a look-at.
    const struct SinewShare *shares;
    // The length of `shares`.
    size_t share_count;
} SinewSolver;

// Where a tip should be, in model space.
typedef struct SinewGoal {
    // The target.
    struct SinewVec3 position;
    // From 0 for no effect to 1.
    float weight;
    // A point to bend towards, or null.
    const struct SinewVec3 *pole;
    // The tip's rotation, or null.
    const struct SinewQuat *rotation;
} SinewGoal;

// How feet behave. Lengths are shares of the leg's length.
typedef struct SinewFooting {
    // Set by `sinew_footing_defaults`.
    uint32_t size;
    // Ground farther above or below than this is a wall or a ledge.
    float step;
    // A foot within this of its height at rest is down.
    float contact;
    // How far a planted foot is held, before it is dragged along.
    float hold;
    // The most that a sole tilts, in radians.
    float tilt;
    // Seconds to fade in or out.
    float fade;
} SinewFooting;

// The joints of one leg.
typedef struct SinewLeg {
    uint32_t hip;
    uint32_t knee;
    uint32_t ankle;
} SinewLeg;

// Casts a ray down from a point in the world. If it meets the ground, it writes where and the normal there,
// and returns true. It runs on the thread that computes the pose, and must not use the character, its frame
// or its crowd, nor throw.
typedef bool (*SinewGroundQuery)(void *user,
                                 const struct SinewVec3 *from,
                                 struct SinewVec3 *point,
                                 struct SinewVec3 *normal);

// What an asset knows of itself beyond its joints.
typedef struct SinewRigInfo {
    // The way that it faces in model space.
    struct SinewVec3 forward;
    // How many joints swing.
    uint32_t springs;
    // How many expressions it has.
    uint32_t expressions;
    // 1 if it can play a library and has grips, and else 0.
    uint32_t is_humanoid;
    // 1 if its eyes can follow a point, and else 0.
    uint32_t has_gaze;
} SinewRigInfo;

// A place on a joint, for `sinew_frame_socket` and `sinew_crowd_add_socket`.
typedef struct SinewSocket {
    // The joint's index.
    uint32_t joint;
    // In its space.
    struct SinewTransform offset;
} SinewSocket;

// Where a character will be.
typedef struct SinewWaypoint {
    // Its place.
    struct SinewVec3 position;
    // The way that it faces.
    struct SinewVec3 facing;
} SinewWaypoint;

// Where a matched character should go, in the world.
typedef struct SinewSteering {
    // Set by `sinew_steering_defaults`.
    uint32_t size;
    // Unless it is 0, `path` counts in place of `velocity` and `facing`.
    uint32_t has_path;
    // From `sinew_asset_tags`. 0 by default, for the takes with none.
    uint64_t tags;
    // In metres a second.
    struct SinewVec3 velocity;
    // With no length, as by default, the character turns to where it goes.
    struct SinewVec3 facing;
    // The game's own prediction, for 1/3, 2/3 and 1 s ahead.
    struct SinewWaypoint path[3];
    // The place of the game's capsule at the end of the coming update.
    struct SinewVec3 capsule;
    // Its velocity.
    struct SinewVec3 capsule_velocity;
    // Unless it is 0, that capsule leads, and root motion keeps the character near it.
    uint32_t follows_capsule;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved;
} SinewSteering;

// The paths of a matched character, in model space.
typedef struct SinewPaths {
    // What it is steered along.
    struct SinewWaypoint wanted[3];
    // Where the take that plays goes by itself.
    struct SinewWaypoint chosen[3];
} SinewPaths;

// One of a ragdoll's capsules, as the last pose has it before the ragdoll has its say.
typedef struct SinewBody {
    // The index of its joint.
    uint32_t joint;
    // The body that it hangs on, or `SINEW_NONE`.
    uint32_t parent;
    // The centres of its ends, in its own space.
    struct SinewVec3 ends[2];
    // In metres.
    float radius;
    // In kilograms.
    float mass;
    // Of its origin, in the world.
    struct SinewVec3 translation;
    // In the world.
    struct SinewQuat rotation;
    // Of that origin.
    struct SinewVec3 velocity;
    // About the world's axes, in radians a second.
    struct SinewVec3 angular_velocity;
    // The frame of what joins it to its parent, in the parent's space.
    struct SinewTransform in_parent;
    // The same in its own.
    struct SinewTransform in_body;
    // The least and the greatest angle about each of that frame's axes, widened to hold the pose.
    float limits[3][2];
} SinewBody;

// A rotation and a translation.
typedef struct SinewDualQuat {
    // The rotation.
    struct SinewQuat real;
    // Half the translation times the rotation.
    struct SinewQuat dual;
} SinewDualQuat;

// The borrowed transforms that a shader takes. Apply `matrices` linearly, and then `dual_quats`; either may
// be null.
typedef struct SinewPalette {
    // For linear skinning, the palette. For dual quaternions, the stretch, or null while there is none.
    const struct SinewMatrix *matrices;
    // Null for linear skinning.
    const struct SinewDualQuat *dual_quats;
    // The length of both.
    size_t count;
} SinewPalette;

// Borrowed floats.
typedef struct SinewFloats {
    // Null if there are none.
    const float *data;
    // How many there are.
    size_t count;
} SinewFloats;

// How a solver fared.
typedef struct SinewOutcome {
    // Whether it had a goal, and ran.
    bool solved;
    // Whether it came within its tolerance.
    bool reached;
    // What is left, in metres; for a look-at, in radians.
    float distance;
} SinewOutcome;

// Skinned vertices in model space. An attribute that the mesh lacks is null.
typedef struct SinewSkinned {
    // The number of items in each attribute.
    size_t vertex_count;
    // 3 floats a vertex.
    const float *positions;
    // 3 floats a vertex.
    const float *normals;
    // 4 floats a vertex.
    const float *tangents;
} SinewSkinned;

// Does one part of a crowd's work.
typedef void (*SinewJob)(void *work, uint32_t part);

// Calls `job(work, part)` for each part below `parts`, on any threads, and returns when all are done. It must
// not throw.
typedef void (*SinewDispatch)(void *user, uint32_t parts, SinewJob job, void *work);

// The game's own memory for palettes, such as a mapped buffer. It is only written, never read.
typedef struct SinewDestination {
    // The memory.
    float *floats;
    // The number of floats in it.
    size_t float_count;
    // The index of each character's first float, in any order.
    const size_t *offsets;
    // A `SINEW_LAYOUT_*`.
    uint32_t layout;
    // Unless it is 0, the memory still holds what the last call wrote, so characters whose detail asks for no
    // new pose are skipped.
    uint32_t is_kept;
} SinewDestination;

// The call did its job.
#define SINEW_OK 0

// A pointer that is needed is null.
#define SINEW_ERROR_NULL 1

// An id, an index or a constant is out of range.
#define SINEW_ERROR_BAD_ID 2

// A buffer is too short.
#define SINEW_ERROR_SHORT_BUFFER 3

// Nothing has this name, or several things fit it.
#define SINEW_ERROR_NOT_FOUND 4

// A value is out of range, or does not go with the rest.
#define SINEW_ERROR_INVALID 5

// Two things were made for different skeletons.
#define SINEW_ERROR_WRONG_SKELETON 6

// A clip's level cannot do what was asked.
#define SINEW_ERROR_LEVEL 7

// One of Sinew's limits is exceeded.
#define SINEW_ERROR_LIMIT 8

// Stored bytes are damaged, too new or of another format.
#define SINEW_ERROR_FORMAT 9

// A file could not be read or written.
#define SINEW_ERROR_IO 10

// A fault in Sinew itself. Destroy the handles that the call could change.
#define SINEW_ERROR_INTERNAL 11

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, which is to be at least the header's `SINEW_VERSION`.
uint32_t sinew_version(void);

// Why this thread's last failed call failed. It is never null, and lasts until the thread's next failure.
const char *sinew_last_error(void);

// Loads a `.sinew` file, or a `.bbmod` file with the `.bbanim` files beside it.
SinewStatus sinew_asset_load(const char *path, struct SinewAsset **out);

// Loads the bytes of a `.sinew` or a `.bbmod` file.
SinewStatus sinew_asset_load_memory(const uint8_t *bytes, size_t size, struct SinewAsset **out);

// Frees it. Null is allowed.
void sinew_asset_destroy(struct SinewAsset *asset);

// Writes a `.sinew` file. If that fails, a file that was there stays whole.
SinewStatus sinew_asset_save(const struct SinewAsset *asset, const char *path);

// Counts what the asset has.
SinewStatus sinew_asset_info(const struct SinewAsset *asset, struct SinewAssetInfo *out, size_t size);

// Adds the clips of a pack or of a library, from `sinew convert --pack` or `--library`, after its own. Own clips
// of the same names go, which moves those after them up.
SinewStatus sinew_asset_add_pack(struct SinewAsset *asset,
                                 const struct SinewAsset *pack);

// Gives each level-0 clip a copy at level 1 or 2, for characters of a low detail that are made from now on.
SinewStatus sinew_asset_add_level(struct SinewAsset *asset, uint32_t level, uint32_t skinning);

// Makes an asset of a skeleton alone. Without `bones`, each joint is a bone, bound in the rest pose.
SinewStatus sinew_asset_create(const struct SinewJoint *joints,
                               size_t joint_count,
                               const struct SinewBone *bones,
                               size_t bone_count,
                               struct SinewAsset **out);

// The index of the joint of this name. `Hips` also finds `mixamorig:Hips`, if only one joint fits.
SinewStatus sinew_asset_find_joint(const struct SinewAsset *asset, const char *name, uint32_t *out);

// Describes a joint.
SinewStatus sinew_asset_joint(const struct SinewAsset *asset,
                              uint32_t joint,
                              struct SinewJointInfo *out,
                              size_t size);

// Describes a bone.
SinewStatus sinew_asset_bone(const struct SinewAsset *asset, uint32_t bone, struct SinewBone *out);

// Lends a mesh's data.
SinewStatus sinew_asset_mesh(const struct SinewAsset *asset,
                             uint32_t mesh,
                             struct SinewMeshInfo *out,
                             size_t size);

// Lends one of a mesh's morph targets.
SinewStatus sinew_asset_mesh_target(const struct SinewAsset *asset,
                                    uint32_t mesh,
                                    uint32_t target,
                                    struct SinewTargetInfo *out,
                                    size_t size);

// The index of the morph of this name.
SinewStatus sinew_asset_find_morph(const struct SinewAsset *asset, const char *name, uint32_t *out);

// Describes a material.
SinewStatus sinew_asset_material(const struct SinewAsset *asset,
                                 uint32_t material,
                                 struct SinewMaterialInfo *out,
                                 size_t size);

// The index of the material of this name.
SinewStatus sinew_asset_find_material(const struct SinewAsset *asset, const char *name, uint32_t *out);

// Lends a texture.
SinewStatus sinew_asset_texture(const struct SinewAsset *asset,
                                uint32_t texture,
                                struct SinewTextureInfo *out,
                                size_t size);

// The clip at this index.
SinewStatus sinew_asset_clip(const struct SinewAsset *asset, uint32_t clip, struct SinewClip **out);

// The clip of this name. `Walk` also finds `Armature|Walk`, if only one clip fits.
SinewStatus sinew_asset_find_clip(const struct SinewAsset *asset, const char *name, struct SinewClip **out);

// Adds a clip, in place of any of its name.
SinewStatus sinew_asset_add_clip(struct SinewAsset *asset, const struct SinewClip *clip);

// Frees it. Null is allowed.
void sinew_clip_destroy(struct SinewClip *clip);

// Describes a clip.
SinewStatus sinew_clip_info(const struct SinewClip *clip, struct SinewClipInfo *out, size_t size);

// A marker, in order of time.
SinewStatus sinew_clip_marker(const struct SinewClip *clip, uint32_t marker, struct SinewMarker *out);

// Adds a marker.
SinewStatus sinew_clip_add_marker(struct SinewClip *clip, const char *name, double seconds);

// A marker range, in the order added.
SinewStatus sinew_clip_range(const struct SinewClip *clip, uint32_t range, struct SinewRange *out);

// Adds a marker range.
SinewStatus sinew_clip_add_range(struct SinewClip *clip, const char *name, double start, double end);

// Moves a joint's travel out of the pose and into root motion. `flags` are of `SINEW_ROOT_*`.
SinewStatus sinew_clip_extract_root_motion(struct SinewClip *clip,
                                           const struct SinewAsset *asset,
                                           uint32_t joint,
                                           uint32_t flags);

// Takes a level-0 clip to level 1, or to level 2 with palettes of this asset and `SINEW_SKINNING_*`.
SinewStatus sinew_clip_bake(struct SinewClip *clip,
                            uint32_t level,
                            const struct SinewAsset *asset,
                            uint32_t skinning);

// The box in model space around the meshes that the clip shows, throughout it. Work it out once, and grow
// it for blends and IK.
SinewStatus sinew_clip_bounds(const struct SinewClip *clip,
                              const struct SinewAsset *asset,
                              struct SinewBounds *out);

// Loads the bytes of a `.bbanim` file as a clip, for an asset that came from a `.bbmod` file.
SinewStatus sinew_asset_load_bbanim(const struct SinewAsset *asset,
                                    const char *name,
                                    const uint8_t *bytes,
                                    size_t size,
                                    struct SinewClip **out);

// Makes an animation with no channels.
SinewStatus sinew_animation_create(const char *name, struct SinewAnimation **out);

// Frees it. Null is allowed.
void sinew_animation_destroy(struct SinewAnimation *animation);

// Sets a channel of a `SINEW_VALUE_*` type. `repeat` is a `SINEW_REPEAT_*`, and only a loop needs its
// `period` in seconds.
SinewStatus sinew_animation_set_channel(struct SinewAnimation *animation,
                                        const char *name,
                                        uint32_t value_type,
                                        const struct SinewKey *keys,
                                        size_t key_count,
                                        uint32_t repeat,
                                        double period);

// Sets the length, which by default is the longest channel's.
SinewStatus sinew_animation_set_duration(struct SinewAnimation *animation, double seconds);

// Writes a channel's value at a time to `out`, which has room for `capacity` floats.
SinewStatus sinew_animation_sample(const struct SinewAnimation *animation,
                                   const char *channel,
                                   uint32_t value_type,
                                   double seconds,
                                   float *out,
                                   size_t capacity);

// Builds a clip for an asset's skeleton. The channels `Hand.translation`, `Hand.rotation` and `Hand.scale`
// move the joint `Hand`; a float channel rides along as a curve.
SinewStatus sinew_clip_create(const struct SinewAnimation *animation,
                              const struct SinewAsset *asset,
                              struct SinewClip **out);

// Makes an animator with copies of these animations.
SinewStatus sinew_animator_create(const struct SinewAnimation *const *animations,
                                  size_t count,
                                  struct SinewAnimator **out);

// Frees it. Null is allowed.
void sinew_animator_destroy(struct SinewAnimator *animator);

// Fades to an animation from its start.
SinewStatus sinew_animator_play(struct SinewAnimator *animator,
                                const char *name,
                                const struct SinewPlay *how);

// The same, unless it is playing already.
SinewStatus sinew_animator_change(struct SinewAnimator *animator,
                                  const char *name,
                                  const struct SinewPlay *how);

// Lets time pass.
SinewStatus sinew_animator_update(struct SinewAnimator *animator, double seconds);

// Whether nothing plays, or what played once has ended.
SinewStatus sinew_animator_is_finished(const struct SinewAnimator *animator, bool *out);

// Writes a channel's present value to `out`, which has room for `capacity` floats.
SinewStatus sinew_animator_value(const struct SinewAnimator *animator,
                                 const char *channel,
                                 uint32_t value_type,
                                 float *out,
                                 size_t capacity);

// Copies a character with all its set-up and state. The copies share the asset and the clips.
SinewStatus sinew_character_clone(const struct SinewCharacter *character, struct SinewCharacter **out);

// Frees it. Null is allowed.
void sinew_character_destroy(struct SinewCharacter *character);

// Lets time pass, and replaces the events and the root motion. It computes no pose.
SinewStatus sinew_character_update(struct SinewCharacter *character, double seconds);

// The number of events in the last update.
SinewStatus sinew_character_event_count(const struct SinewCharacter *character, uint32_t *out);

// One of them, in order.
SinewStatus sinew_character_event(const struct SinewCharacter *character,
                                  uint32_t event,
                                  struct SinewEvent *out,
                                  size_t size);

// How far the last update moved the character, by clips that have root motion.
SinewStatus sinew_character_root_motion(const struct SinewCharacter *character, struct SinewRootMotion *out);

// The id of a float curve that one of the asset's clips has.
SinewStatus sinew_character_find_curve(const struct SinewCharacter *character,
                                       const char *name,
                                       uint64_t *out);

// A curve's value, blended as the clips are; 0 if no clip that plays has it.
SinewStatus sinew_character_curve(const struct SinewCharacter *character, uint64_t curve, float *out);

// Sets the speed of all clips and fades. Only a player can run backwards.
SinewStatus sinew_character_set_speed(struct SinewCharacter *character, float speed);

// Stops or restarts the flow of time.
SinewStatus sinew_character_set_paused(struct SinewCharacter *character, bool paused);

// Starts options for full detail.
SinewStatus sinew_detail_defaults(struct SinewDetail *out, size_t size);

// Sets the detail. It can be called every frame.
SinewStatus sinew_character_set_detail(struct SinewCharacter *character, const struct SinewDetail *detail);

// The number of layers. Layer 0 is at the bottom.
SinewStatus sinew_character_layer_count(const struct SinewCharacter *character, uint32_t *out);

// The index of the layer of this name.
SinewStatus sinew_character_find_layer(const struct SinewCharacter *character,
                                       const char *name,
                                       uint32_t *out);

// Tells what a layer is doing.
SinewStatus sinew_character_layer(const struct SinewCharacter *character,
                                  uint32_t layer,
                                  struct SinewLayerInfo *out,
                                  size_t size);

// Moves a layer to a weight from 0 to 1 over `seconds`, which may be 0.
SinewStatus sinew_character_fade_layer(struct SinewCharacter *character,
                                       uint32_t layer,
                                       float weight,
                                       float seconds);

// Sets aside the memory that a busy character needs, so that no frame allocates. Clones keep it.
SinewStatus sinew_character_reserve(struct SinewCharacter *character);

// Starts options that loop a clip from its start.
SinewStatus sinew_play_defaults(struct SinewPlay *out, size_t size);

// Starts options for a layer that overrides every joint.
SinewStatus sinew_layer_defaults(struct SinewLayer *out, size_t size);

// Makes a player with one layer, showing the rest pose.
SinewStatus sinew_player_create(const struct SinewAsset *asset, struct SinewCharacter **out);

// Adds a layer on top of the others, and gives its index.
SinewStatus sinew_player_add_layer(struct SinewCharacter *player,
                                   const char *name,
                                   const struct SinewLayer *layer,
                                   uint32_t *out);

// Fades a layer to a clip from its start, and clears its queue.
SinewStatus sinew_player_play(struct SinewCharacter *player,
                              uint32_t layer,
                              const struct SinewClip *clip,
                              const struct SinewPlay *how);

// The same, unless the clip is playing already. It can be called every frame.
SinewStatus sinew_player_change(struct SinewCharacter *player,
                                uint32_t layer,
                                const struct SinewClip *clip,
                                const struct SinewPlay *how);

// Plays a clip when the one before it next ends or loops.
SinewStatus sinew_player_queue(struct SinewCharacter *player,
                               uint32_t layer,
                               const struct SinewClip *clip,
                               const struct SinewPlay *how);

// Fades a layer to nothing.
SinewStatus sinew_player_stop(struct SinewCharacter *player, uint32_t layer, float seconds);

// Cuts to a time in a layer's clip, with no events or root motion on the way.
SinewStatus sinew_player_seek(struct SinewCharacter *player, uint32_t layer, double seconds);

// Changes the speed of a layer's clip.
SinewStatus sinew_player_set_clip_speed(struct SinewCharacter *player, uint32_t layer, float speed);

// Makes a controller that is stored in the asset, by `sinew convert --controller`. With a null `name`, it is
// the first. Make one, and clone it for each character.
SinewStatus sinew_controller_create(const struct SinewAsset *asset,
                                    const char *name,
                                    struct SinewCharacter **out);

// The id of the flag of this name.
SinewStatus sinew_controller_find_flag(const struct SinewCharacter *controller,
                                       const char *name,
                                       uint32_t *out);

// The id of the trigger of this name.
SinewStatus sinew_controller_find_trigger(const struct SinewCharacter *controller,
                                          const char *name,
                                          uint32_t *out);

// The id of the float of this name.
SinewStatus sinew_controller_find_float(const struct SinewCharacter *controller,
                                        const char *name,
                                        uint32_t *out);

// The index of a layer's state of this name.
SinewStatus sinew_controller_find_state(const struct SinewCharacter *controller,
                                        uint32_t layer,
                                        const char *name,
                                        uint32_t *out);

// Turns a flag on or off. Inputs take effect at the start of the next update.
SinewStatus sinew_controller_set_flag(struct SinewCharacter *controller, uint32_t flag, bool on);

// Pulls a trigger. It stays on until a transition uses it or its lifetime is over.
SinewStatus sinew_controller_trigger(struct SinewCharacter *controller, uint32_t trigger);

// Sets a float.
SinewStatus sinew_controller_set_float(struct SinewCharacter *controller, uint32_t id, float value);

// Enters a state at the start of the next update, whatever the transitions say.
SinewStatus sinew_controller_force(struct SinewCharacter *controller,
                                   uint32_t layer,
                                   uint32_t state,
                                   float blend_seconds);

// Plays a clip on a layer in place of its state, until it ends or is ended. With null options it plays
// once.
SinewStatus sinew_controller_play_one_off(struct SinewCharacter *controller,
                                          uint32_t layer,
                                          const struct SinewClip *clip,
                                          const struct SinewPlay *how);

// Fades from a layer's one-off clip, if it has one, back to its state.
SinewStatus sinew_controller_end_one_off(struct SinewCharacter *controller, uint32_t layer);

// The state that a layer is in.
SinewStatus sinew_controller_state(const struct SinewCharacter *controller,
                                   uint32_t layer,
                                   struct SinewState *out);

// The number of events of states in the last update. Those of clips are the character's.
SinewStatus sinew_controller_state_event_count(const struct SinewCharacter *controller, uint32_t *out);

// One of them, in order.
SinewStatus sinew_controller_state_event(const struct SinewCharacter *controller,
                                         uint32_t event,
                                         struct SinewStateEvent *out,
                                         size_t size);

// Replaces a joint's translation in parent space, until null clears it. Overrides need clips at level 0.
SinewStatus sinew_character_override_translation(struct SinewCharacter *character,
                                                 uint32_t joint,
                                                 const struct SinewVec3 *translation);

// The same for its rotation.
SinewStatus sinew_character_override_rotation(struct SinewCharacter *character,
                                              uint32_t joint,
                                              const struct SinewQuat *rotation);

// The same for its scale.
SinewStatus sinew_character_override_scale(struct SinewCharacter *character,
                                           uint32_t joint,
                                           const struct SinewVec3 *scale);

// Turns a joint further about its parent's axes, in place of the turn added before. Null clears it.
SinewStatus sinew_character_add_rotation(struct SinewCharacter *character,
                                         uint32_t joint,
                                         const struct SinewQuat *turn);

// Gives all joints back to their clips.
SinewStatus sinew_character_clear_overrides(struct SinewCharacter *character);

// Starts options for a chain with no joints.
SinewStatus sinew_solver_defaults(struct SinewSolver *out, size_t size);

// Adds a solver, which does nothing until it has a goal, and gives its index. Solvers run in that order.
SinewStatus sinew_character_add_ik(struct SinewCharacter *character,
                                   const struct SinewSolver *solver,
                                   uint32_t *out);

// Sets a solver's goal, or one for each of a tree's tips. None at all turns it off. IK needs clips at level 0.
SinewStatus sinew_character_set_goals(struct SinewCharacter *character,
                                      uint32_t solver,
                                      const struct SinewGoal *goals,
                                      size_t count);

// Starts options that suit a character of any size.
SinewStatus sinew_footing_defaults(struct SinewFooting *out, size_t size);

// Has the character's feet put on the ground in each pose, before its solvers run. No legs turn that off.
// `ground` and `user` are kept, also by clones.
SinewStatus sinew_character_set_feet(struct SinewCharacter *character,
                                     uint32_t pelvis,
                                     const struct SinewLeg *legs,
                                     size_t leg_count,
                                     const struct SinewFooting *footing,
                                     SinewGroundQuery ground,
                                     void *user);

// The same for a humanoid, whose legs are found by their names, and else by their shape.
SinewStatus sinew_character_set_humanoid_feet(struct SinewCharacter *character,
                                              const struct SinewFooting *footing,
                                              SinewGroundQuery ground,
                                              void *user);

// Tells the feet where the character is in the world, and whether it is in the air. Call it every frame.
SinewStatus sinew_character_place(struct SinewCharacter *character,
                                  const struct SinewMatrix *to_world,
                                  bool airborne);

// Tells what its rig has.
SinewStatus sinew_asset_rig(const struct SinewAsset *asset, struct SinewRigInfo *out, size_t size);

// The rotation about Y that makes the model face along a direction, whichever way its file faces.
SinewStatus sinew_asset_rotation_to_face(const struct SinewAsset *asset,
                                         const struct SinewVec3 *direction,
                                         struct SinewQuat *out);

// The index of the joint that has a role, such as `head` or `left-hand`.
SinewStatus sinew_asset_find_role(const struct SinewAsset *asset, const char *role, uint32_t *out);

// The middle of a humanoid's fist on a `SINEW_SIDE_*`. A blade goes along its +Y, with the edge towards +Z.
SinewStatus sinew_asset_grip(const struct SinewAsset *asset, uint32_t side, struct SinewSocket *out);

// Lends the name of one of its expressions.
SinewStatus sinew_asset_expression(const struct SinewAsset *asset,
                                   uint32_t expression,
                                   struct SinewText *out);

// Adds the bones and the morphs that a part needs. Do it for all parts before fitting any, or making characters.
SinewStatus sinew_asset_add_room_for(struct SinewAsset *asset,
                                     const struct SinewAsset *part);

// Makes an asset with a part's meshes and materials, which the palettes of this asset's characters move.
SinewStatus sinew_asset_fit(const struct SinewAsset *asset,
                            const struct SinewAsset *part,
                            struct SinewAsset **out);

// Says where the character is in the world, so that its springs feel it move. With feet, call
// `sinew_character_place` instead.
SinewStatus sinew_character_set_place(struct SinewCharacter *character, const struct SinewMatrix *to_world);

// Has the springs start again from the next pose. A teleport needs no such call.
SinewStatus sinew_character_reset_springs(struct SinewCharacter *character);

// Sets an expression's weight, from 0 to 1, until null leaves it to the clips again.
SinewStatus sinew_character_set_expression(struct SinewCharacter *character,
                                           const char *name,
                                           const float *weight);

// Has the eyes follow a point in model space, until null leaves them to the clips again.
SinewStatus sinew_character_set_gaze(struct SinewCharacter *character, const struct SinewVec3 *target);

// Starts steering that has a character stand.
SinewStatus sinew_steering_defaults(struct SinewSteering *out, size_t size);

// The number that stands for a set of takes' tags.
SinewStatus sinew_asset_tags(const struct SinewAsset *asset,
                             const char *const *names,
                             size_t count,
                             uint64_t *out);

// Has a layer go over to motion matching in one of the asset's databases. It can be called every frame.
SinewStatus sinew_player_play_matching(struct SinewCharacter *player, uint32_t layer, const char *database);

// Says where a matched character should go, from where it is now.
SinewStatus sinew_character_steer(struct SinewCharacter *character,
                                  const struct SinewMatrix *to_world,
                                  const struct SinewSteering *steering);

// Tells the paths of a character that is matching.
SinewStatus sinew_character_paths(const struct SinewCharacter *character, struct SinewPaths *out);

// Has root motion bent while a clip is in a marker range, so that the character is at `position` as that ends, and
// has `facing` unless that is null. Call it again in each frame if the target moves.
SinewStatus sinew_character_warp_to(struct SinewCharacter *character,
                                    const char *range,
                                    const struct SinewMatrix *to_world,
                                    const struct SinewVec3 *position,
                                    const struct SinewVec3 *facing);

// Forgets all such targets.
SinewStatus sinew_character_clear_warps(struct SinewCharacter *character);

// Has a humanoid's legs step at this velocity in the world, whatever their cycle's is, until null leaves them to
// the clips again. The first call sets that up, so make one before taking snapshots.
SinewStatus sinew_character_warp_stride(struct SinewCharacter *character,
                                        const struct SinewVec3 *velocity);

// The velocity in model space at which a cycle's planted feet stand still. It is zero if none is known.
SinewStatus sinew_clip_stride(const struct SinewClip *clip, struct SinewVec3 *out);

// The speed to play a cycle at, while its stride is warped to so many metres a second.
SinewStatus sinew_clip_pace(const struct SinewClip *clip, float speed, float *out);

// Adds a solver that aims what the hand on a `SINEW_SIDE_*` holds, by the spine, and gives its index. `barrel` is in
// the grip's space and shoots along its +Z; null is the grip itself.
SinewStatus sinew_character_add_aim(struct SinewCharacter *character,
                                    uint32_t side,
                                    const struct SinewTransform *barrel,
                                    uint32_t *out);

// Gives the character its asset's ragdoll, and tells the number of bodies. Keep its place up to date.
SinewStatus sinew_character_add_ragdoll(struct SinewCharacter *character, uint32_t *out);

// Tells of a body, once a pose has been computed. Parents come first.
SinewStatus sinew_character_body(const struct SinewCharacter *character,
                                 uint32_t body,
                                 struct SinewBody *out,
                                 size_t size);

// Says where the physics has a body, in the world, and how much of that shows, from 0 to 1.
SinewStatus sinew_character_set_body(struct SinewCharacter *character,
                                     uint32_t body,
                                     const struct SinewVec3 *translation,
                                     const struct SinewQuat *rotation,
                                     float weight);

// Fades from the bodies back to the animation.
SinewStatus sinew_character_release_ragdoll(struct SinewCharacter *character, float seconds);

// Plays the one of `clips` that starts most like the fallen bodies, gives its index, and moves `place` to lie as they do.
// The bodies fade out over `seconds`.
SinewStatus sinew_character_get_up(struct SinewCharacter *character,
                                   const struct SinewClip *const *clips,
                                   size_t count,
                                   struct SinewTransform *place,
                                   float seconds,
                                   uint32_t *out);

// Makes a frame for an asset's characters, with palettes for a `SINEW_SKINNING_*`.
SinewStatus sinew_frame_create(const struct SinewAsset *asset, uint32_t skinning, struct SinewFrame **out);

// Frees it. Null is allowed.
void sinew_frame_destroy(struct SinewFrame *frame);

// Computes a character's pose: layers, overrides, feet, IK, springs and the palette. If that fails, the frame is empty.
SinewStatus sinew_character_evaluate(struct SinewCharacter *character,
                                     struct SinewFrame *frame);

// Lends the palette.
SinewStatus sinew_frame_palette(const struct SinewFrame *frame, struct SinewPalette *out);

// Lends a weight for each of the asset's morphs.
SinewStatus sinew_frame_morph_weights(const struct SinewFrame *frame, struct SinewFloats *out);

// Whether to draw one of the asset's meshes in this pose.
SinewStatus sinew_frame_is_visible(const struct SinewFrame *frame, uint32_t mesh, bool *out);

// A joint in model space.
SinewStatus sinew_frame_joint(const struct SinewFrame *frame, uint32_t joint, struct SinewMatrix *out);

// A joint in parent space.
SinewStatus sinew_frame_joint_in_parent(const struct SinewFrame *frame,
                                        uint32_t joint,
                                        struct SinewTransform *out);

// Where an attachment is in model space, if it is at `offset` in a joint's own space.
SinewStatus sinew_frame_socket(const struct SinewFrame *frame,
                               uint32_t joint,
                               const struct SinewTransform *offset,
                               struct SinewMatrix *out);

// How one of the character's solvers fared.
SinewStatus sinew_frame_outcome(const struct SinewFrame *frame, uint32_t solver, struct SinewOutcome *out);

// Fades a layer to a copy of a whole pose, with a transform in parent space for each joint. It blends as a
// clip does, and never ends. Of `how`, only the fade counts.
SinewStatus sinew_player_play_pose(struct SinewCharacter *player,
                                   uint32_t layer,
                                   const struct SinewTransform *joints,
                                   size_t count,
                                   const struct SinewPlay *how);

// The same, unless the layer plays a pose already: then this one takes its place. Call it every frame for a
// pose that moves.
SinewStatus sinew_player_change_pose(struct SinewCharacter *player,
                                     uint32_t layer,
                                     const struct SinewTransform *joints,
                                     size_t count,
                                     const struct SinewPlay *how);

// Writes every joint in parent space to `joints`, which has room for `capacity`.
SinewStatus sinew_frame_copy_pose(const struct SinewFrame *frame,
                                  struct SinewTransform *joints,
                                  size_t capacity);

// Makes memory to skin in.
SinewStatus sinew_vertices_create(struct SinewVertices **out);

// Frees it. Null is allowed.
void sinew_vertices_destroy(struct SinewVertices *vertices);

// Morphs and skins a mesh in a frame's pose, whether it is visible or not, and lends the result from `vertices`.
// The asset must have the joints, bones and morphs of the character's.
SinewStatus sinew_frame_skin(const struct SinewFrame *frame,
                             const struct SinewAsset *asset,
                             uint32_t mesh,
                             struct SinewVertices *vertices,
                             struct SinewSkinned *out,
                             size_t size);

// The same for one character of a crowd.
SinewStatus sinew_crowd_skin(const struct SinewCrowd *crowd,
                             size_t character,
                             const struct SinewAsset *asset,
                             uint32_t mesh,
                             struct SinewVertices *vertices,
                             struct SinewSkinned *out,
                             size_t size);

// The same by a palette of your own, which has a bone for each of the asset's; of several in a row, the first
// counts. `morph_weights` is null or empty, or has a weight for each of the asset's morphs.
SinewStatus sinew_vertices_skin(struct SinewVertices *vertices,
                                const struct SinewAsset *asset,
                                uint32_t mesh,
                                const struct SinewPalette *palette,
                                const struct SinewFloats *morph_weights,
                                struct SinewSkinned *out,
                                size_t size);

// Lends the text of a `SINEW_SHADER_*`, for good.
SinewStatus sinew_shader(uint32_t language, struct SinewText *out);

// Makes an empty crowd, with palettes for a `SINEW_SKINNING_*`. `asset` is the one that
// `sinew_crowd_add_socket` is for.
SinewStatus sinew_crowd_create(const struct SinewAsset *asset, uint32_t skinning, struct SinewCrowd **out);

// Frees it. Null is allowed.
void sinew_crowd_destroy(struct SinewCrowd *crowd);

// Has a place on a joint computed for every character of the crowd's asset, and gives its index. A null
// `offset` is the joint itself. This empties the crowd until its next update.
SinewStatus sinew_crowd_add_socket(struct SinewCrowd *crowd,
                                   uint32_t joint,
                                   const struct SinewTransform *offset,
                                   uint32_t *out);

// The same for the characters of any asset.
SinewStatus sinew_crowd_add_socket_for(struct SinewCrowd *crowd,
                                       const struct SinewAsset *asset,
                                       uint32_t joint,
                                       const struct SinewTransform *offset,
                                       uint32_t *out);

// Lets time pass for every character, and computes the poses that their detail asks for. If one character
// fails, the message names it, and all others are updated. One that is listed twice is updated twice.
SinewStatus sinew_crowd_update(struct SinewCrowd *crowd,
                               struct SinewCharacter *const *characters,
                               size_t count,
                               double seconds);

// The same for characters that have been updated already.
SinewStatus sinew_crowd_evaluate(struct SinewCrowd *crowd,
                                 struct SinewCharacter *const *characters,
                                 size_t count);

// As `sinew_crowd_update`, in at most `parts` parts on the game's own threads. The results are the same. It
// makes one small allocation, and refuses a character that is in the list twice.
SinewStatus sinew_crowd_update_parallel(struct SinewCrowd *crowd,
                                        struct SinewCharacter *const *characters,
                                        size_t count,
                                        double seconds,
                                        uint32_t parts,
                                        SinewDispatch dispatch,
                                        void *user);

// As `sinew_crowd_update_parallel`, with the palettes written straight into the game's memory. The crowd then
// has none of its own. With a null `dispatch` it is as `sinew_crowd_update`. There is just one part unless the
// offsets rise from each character to the next.
SinewStatus sinew_crowd_update_into(struct SinewCrowd *crowd,
                                    struct SinewCharacter *const *characters,
                                    size_t count,
                                    double seconds,
                                    const struct SinewDestination *destination,
                                    uint32_t parts,
                                    SinewDispatch dispatch,
                                    void *user);

// The same on one thread, for characters that have been updated already.
SinewStatus sinew_crowd_evaluate_into(struct SinewCrowd *crowd,
                                      struct SinewCharacter *const *characters,
                                      size_t count,
                                      const struct SinewDestination *destination);

// The index of a character's first bone among the crowd's palettes.
SinewStatus sinew_crowd_first_bone(const struct SinewCrowd *crowd, size_t character, size_t *out);

// Lends every character's palette, one after another, ready to upload.
SinewStatus sinew_crowd_palettes(const struct SinewCrowd *crowd, struct SinewPalette *out);

// Lends one character's palette.
SinewStatus sinew_crowd_palette(const struct SinewCrowd *crowd, size_t character, struct SinewPalette *out);

// Lends one character's morph weights.
SinewStatus sinew_crowd_morph_weights(const struct SinewCrowd *crowd,
                                      size_t character,
                                      struct SinewFloats *out);

// Whether to draw one of the asset's meshes for one character.
SinewStatus sinew_crowd_is_visible(const struct SinewCrowd *crowd,
                                   size_t character,
                                   uint32_t mesh,
                                   bool *out);

// One character's socket, in model space.
SinewStatus sinew_crowd_socket(const struct SinewCrowd *crowd,
                               size_t character,
                               uint32_t socket,
                               struct SinewMatrix *out);

// Writes all playback state to `buffer`: clips, clocks, fades, inputs, overrides, goals and feet, but not
// detail. `size` gets the bytes needed, also with `SINEW_ERROR_SHORT_BUFFER`.
SinewStatus sinew_character_save(const struct SinewCharacter *character,
                                 uint8_t *buffer,
                                 size_t capacity,
                                 size_t *size);

// Goes back to saved state, and then goes on bit for bit as it would have. The character has the same
// asset, layers, solvers and feet. `clips` are those that were playing and are not the asset's own.
SinewStatus sinew_character_restore(struct SinewCharacter *character,
                                    const uint8_t *bytes,
                                    size_t size,
                                    const struct SinewClip *const *clips,
                                    size_t clip_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SINEW_H */
