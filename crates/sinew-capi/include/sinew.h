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
//            that comes out, also to a `const` handle, is borrowed from the handle that was asked, until
//            that is next changed or destroyed.
//
// Callbacks  They run on the thread that makes the call, and must not throw or use the handles that the call
//            has. What they are given is lent until they return.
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

// A controller's logic alone: inputs in, transitions out.
typedef struct SinewStepper SinewStepper;

// One pose in both parent and model space, as a callback is lent it.
typedef struct SinewIkBody SinewIkBody;

// A character's surroundings, as a stage is lent them.
typedef struct SinewWorld SinewWorld;

// This header's version, as major * 1000000 + minor * 1000 + patch.
#define SINEW_VERSION 1000

// Palettes of matrices.
#define SINEW_SKINNING_LINEAR 0

// Palettes of dual quaternions.
#define SINEW_SKINNING_DUAL_QUAT 1

// Clocks count in ticks, of which every usual frame time is a whole number. Seconds in a `double` go to the
// nearest tick, so `ticks / (double)SINEW_TICKS_PER_SECOND` loses nothing.
#define SINEW_TICKS_PER_SECOND 705600000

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

// An input that is on or off until it is set again.
#define SINEW_INPUT_FLAG 0

// One that is on from when it is pulled until it is used.
#define SINEW_INPUT_TRIGGER 1

// A number.
#define SINEW_INPUT_FLOAT 2

// A state plays nothing, so that the layers below show.
#define SINEW_PLAYS_NOTHING 0

// It plays a clip.
#define SINEW_PLAYS_CLIP 1

// It plays a blend space.
#define SINEW_PLAYS_SPACE 2

// It plays matched motion.
#define SINEW_PLAYS_MATCHING 3

// FABRIK on the joints from `root` to `tip`.
#define SINEW_IK_CHAIN 0

// An arm or a leg of `root`, `middle` and `tip`, solved exactly.
#define SINEW_IK_TWO_BONE 1

// The joints from `root` to `tip` turn, so that the tip's `forward` points at the goal.
#define SINEW_IK_LOOK_AT 2

// FABRIK from `root` to several `tips`, with a goal for each.
#define SINEW_IK_TREE 3

// The joints from `root` to `middle`, such as a spine, turn so that the `barrel` on the joint `tip` points at the goal.
#define SINEW_IK_AIM 4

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

// A sphere about the first point.
#define SINEW_SHAPE_SPHERE 0

// A capsule from the first point to the second.
#define SINEW_SHAPE_CAPSULE 1

// A plane through the first point, whose normal is the second.
#define SINEW_SHAPE_PLANE 2

// A joint takes its source's turn about `axis`.
#define SINEW_CONSTRAINT_ROLL 0

// It points `axis` at its source.
#define SINEW_CONSTRAINT_AIM 1

// It takes its source's whole turn.
#define SINEW_CONSTRAINT_ROTATION 2

// How many numbers a search compares.
#define SINEW_FEATURE_COUNT 27

// A stage runs before the stride warp and the feet.
#define SINEW_STAGE_FIRST 0

// After them, and before the solvers.
#define SINEW_STAGE_BEFORE_IK 1

// After the solvers, and before the ragdoll.
#define SINEW_STAGE_AFTER_IK 2

// The most bytes that a stage remembers.
#define SINEW_MAX_STAGE_STATE 1048576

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

// A box for each of an asset's bones, to bound a pose that no clip foretells, such as a ragdoll's.
typedef struct SinewBoneBounds SinewBoneBounds;

// One character: a player, which plays what it is told, or a controller, which decides. A controller takes
// a player's calls too.
typedef struct SinewCharacter SinewCharacter;

// Compressed motion for one skeleton. Changing the handle leaves alone the asset that it came from, and
// the characters that play it.
typedef struct SinewClip SinewClip;

// The poses of many characters, of any assets, by their index in the list last given. It gives the same bits as
// frames do, but faster.
typedef struct SinewCrowd SinewCrowd;

// Feet that belong to no character, for poses of the game's own. They are in no snapshot.
typedef struct SinewFeet SinewFeet;

// The memory in which a pose is computed, and then that pose. Give each character its own, or share one on
// a thread. Used with another asset, it allocates anew.
typedef struct SinewFrame SinewFrame;

// A solver that belongs to no character, for poses of the game's own and for callbacks.
typedef struct SinewIk SinewIk;

// How the nodes of an engine's scene follow the joints of an asset that was converted from the same file.
typedef struct SinewLinks SinewLinks;

// A weight from 0 to 1 for each joint of a skeleton, for blends and layers.
typedef struct SinewMask SinewMask;

// Every joint of a skeleton, relative to the character.
typedef struct SinewModelPose SinewModelPose;

// Memory for one palette of an asset.
typedef struct SinewPaletteBuffer SinewPaletteBuffer;

// Every joint of a skeleton, relative to its parent.
typedef struct SinewPose SinewPose;

// The memory in which meshes are skinned on the CPU. Keep one, and use it again.
typedef struct SinewVertices SinewVertices;

// `SINEW_OK`, or one of `SINEW_ERROR_*`. Later versions may add more.
typedef int32_t SinewStatus;

// Borrowed text with no zero at its end. Print it with `"%.*s", (int)text.length, text.data`.
typedef struct SinewText {
    // Never null.
    const char *data;
    // In bytes.
    size_t length;
} SinewText;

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
    uint32_t masks;
    uint32_t databases;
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
    // The joint of the node that it was on in its file, or `SINEW_NONE`.
    uint32_t joint;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved2;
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

// One of an asset's morphs.
typedef struct SinewMorphInfo {
    // A clip drives it by a curve of this name.
    struct SinewText name;
    // Its weight while no clip sets it.
    float weight;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved;
} SinewMorphInfo;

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
    // The exact duration.
    int64_t ticks;
    // The seconds that it adds to a fade to it, where none is given.
    float fade_in;
    // The same for a fade from it.
    float fade_out;
    // The number of stored frames.
    uint32_t frames;
    // Frames in a second.
    float frame_rate;
    // The number of float curves.
    uint32_t curves;
    // The most that compression has moved the skin at a frame, in metres.
    float error;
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

// One of a clip's float curves.
typedef struct SinewCurve {
    // Its name.
    struct SinewText name;
    // For `sinew_character_curve`.
    uint64_t id;
} SinewCurve;

// How far an update has moved the character.
typedef struct SinewRootMotion {
    // Along the character's own axes, as they were before.
    struct SinewVec3 translation;
    // The turn about Y.
    float yaw;
} SinewRootMotion;

// A box along the axes.
typedef struct SinewBounds {
    struct SinewVec3 min;
    struct SinewVec3 max;
} SinewBounds;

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

// Describes an animation.
typedef struct SinewAnimationInfo {
    struct SinewText name;
    // In seconds.
    double duration;
} SinewAnimationInfo;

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

// What a character is doing as a whole.
typedef struct SinewCharacterInfo {
    // Of all its clips and fades.
    float speed;
    // The velocity in model space at which the feet of what it plays stand still.
    struct SinewVec3 stride_velocity;
    // Whether time is stopped.
    bool is_paused;
    // Whether it takes the calls of `sinew_controller_*`.
    bool is_controller;
    // Whether its detail asks for a new pose after the last update.
    bool is_pose_due;
    // Whether its root motion is being bent to a target.
    bool is_warping;
    // Whether any of its ragdoll's bodies shows.
    bool is_limp;
    // Whether the asset's own clips make the whole pose, so that their bounds hold it.
    bool shows_only_its_clips;
    // Zero. It keeps later fields out of the padding.
    uint8_t reserved[2];
} SinewCharacterInfo;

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
    // Exactly where the clip is.
    int64_t ticks;
    // The weight of what showed before an inertial transition, from 1 down to 0.
    float inertia;
    // The number of clips that show.
    uint32_t mix_count;
    // The number of clips that wait their turn.
    size_t queue_count;
} SinewLayerInfo;

// One of the clips that show on a layer.
typedef struct SinewMix {
    // The clip's name.
    struct SinewText clip;
    // Where it is.
    float seconds;
    // Its weight within the layer.
    float weight;
} SinewMix;

// How a layer goes over those below. Its mask is the first of the four kinds that is given; by default it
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
    // A mask of the game's own, or null.
    const struct SinewMask *mask;
    // For an additive layer, a reference pose in place of the clip's, or null.
    const struct SinewPose *reference_pose;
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

// How many of each thing a controller has. Their ids go from 0.
typedef struct SinewMachineInfo {
    struct SinewText name;
    uint32_t flags;
    uint32_t triggers;
    uint32_t floats;
    uint32_t layers;
} SinewMachineInfo;

// One of a controller's inputs.
typedef struct SinewInput {
    // Its name.
    struct SinewText name;
    // A float's present value. For a flag or a trigger, 1 while it is on, and else 0.
    float value;
    // The seconds that a trigger stays on unless it is used; 0 for other inputs.
    float lifetime;
} SinewInput;

// One of a controller's layers.
typedef struct SinewMachineLayer {
    // Its name.
    struct SinewText name;
    // The number of its states.
    uint32_t states;
    // The index of the state that it starts in.
    uint32_t start;
    // The state that it is in.
    struct SinewState state;
    // How long it has been in that.
    double seconds_in_state;
} SinewMachineLayer;

// How a state is defined.
typedef struct SinewStateInfo {
    // One in a nested machine is named `Machine/State`.
    struct SinewText name;
    // `SINEW_PLAYS_*`. Ignore kinds that you do not know.
    uint32_t plays;
    // `SINEW_REPEAT_*`.
    uint32_t repeat;
    // Of its clips.
    float speed;
    // 1 if left and right are swapped, and else 0.
    uint32_t mirror;
    // The number of its clips.
    uint32_t clips;
    // The number of transitions that lead out of it.
    uint32_t exits;
} SinewStateInfo;

// A change of state in the last update.
typedef struct SinewTransition {
    // The state that was left.
    struct SinewState from;
    // The state that was entered.
    struct SinewState to;
    // The transition's index in its layer, or `SINEW_NONE` for a forced state.
    uint32_t index;
    // The seconds of its fade.
    float blend;
    // How long after the update's start it happened.
    double seconds;
} SinewTransition;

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

// The arm that supports an aimed weapon.
typedef struct SinewSupport {
    uint32_t shoulder;
    uint32_t elbow;
    uint32_t wrist;
    // Where the wrist goes, in the barrel's space.
    struct SinewVec3 point;
} SinewSupport;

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
    // For all but two bones and an aim.
    const struct SinewLimit *limits;
    // The length of `limits`.
    size_t limit_count;
    // For a look-at.
    const struct SinewShare *shares;
    // The length of `shares`.
    size_t share_count;
    // For an aim, in the tip's space; it shoots along its +Z. Null is the tip itself.
    const struct SinewTransform *barrel;
    // For an aim, or null.
    const struct SinewSupport *support;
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
    // How many shapes its springs keep out of.
    uint32_t colliders;
    // How many joints follow others.
    uint32_t constraints;
    // How many bodies its ragdoll has.
    uint32_t bodies;
    // 1 if its clips can be played mirrored, and else 0.
    uint32_t can_mirror;
    // The size of its skeleton at rest, in metres.
    float skeleton_size;
} SinewRigInfo;

// A place on a joint, for `sinew_frame_socket` and `sinew_crowd_add_socket`.
typedef struct SinewSocket {
    // The joint's index.
    uint32_t joint;
    // In its space.
    struct SinewTransform offset;
} SinewSocket;

// A joint that swings about its animated rotation.
typedef struct SinewSpring {
    // The joint that turns.
    uint32_t joint;
    // A joint whose motion it does not feel, or `SINEW_NONE`.
    uint32_t center;
    // The end that swings, in the joint's space.
    struct SinewVec3 tail;
    // A pull along the world's axes.
    struct SinewVec3 gravity;
    // The pull towards the animated pose.
    float stiffness;
    // The share of its velocity that it loses in 1/60 s.
    float drag;
    // How far the tail keeps from colliders.
    float radius;
    // The length of `colliders`.
    uint32_t collider_count;
    // The indices of those that it keeps out of.
    const uint16_t *colliders;
} SinewSpring;

// A shape that springs keep out of.
typedef struct SinewCollider {
    // What carries it.
    uint32_t joint;
    // `SINEW_SHAPE_*`.
    uint32_t shape;
    // In the joint's space.
    struct SinewVec3 points[2];
    // 0 for a plane.
    float radius;
    // 1 if springs are kept within it, and else 0.
    uint32_t inside;
} SinewCollider;

// A joint that follows another.
typedef struct SinewConstraint {
    uint32_t joint;
    uint32_t source;
    // `SINEW_CONSTRAINT_*`.
    uint32_t kind;
    struct SinewVec3 axis;
    float weight;
} SinewConstraint;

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

// A database, with its settings as a recipe names them.
typedef struct SinewDatabaseInfo {
    struct SinewText name;
    // The number of stretches of takes that it uses.
    uint32_t spans;
    // The number of frames that a search with the given tags can find.
    uint32_t frames;
    // The fastest that those go, in metres a second.
    float top_speed;
    float response;
    float blend;
    float path;
    float assist;
    float leash;
} SinewDatabaseInfo;

// A stretch of a take that a database uses.
typedef struct SinewSpan {
    // The take's name.
    struct SinewText clip;
    // In seconds.
    double start;
    // In seconds.
    double end;
    // The number of its tags.
    size_t tag_count;
} SinewSpan;

// A frame as the search sees it, in model space.
typedef struct SinewFeatures {
    // At 1/3, 2/3 and 1 s ahead.
    struct SinewWaypoint path[3];
    // The left ankle and the right.
    struct SinewVec3 feet[2];
    // Their velocities over the ground.
    struct SinewVec3 foot_velocities[2];
    // The hips' velocity over the ground.
    struct SinewVec3 hips_velocity;
} SinewFeatures;

// A frame of a database.
typedef struct SinewMatch {
    // Its take's name.
    struct SinewText clip;
    // Where it is in that.
    double seconds;
    // What is compared of it.
    struct SinewFeatures features;
    // 1 if it is played with left and right swapped, and else 0.
    uint32_t mirror;
    // From a search, the square of its distance from the query; else 0.
    float cost;
    // Zero. It keeps later fields out of the padding.
    uint32_t reserved;
} SinewMatch;

// What a matched character looks for.
typedef struct SinewQuery {
    // The index of the database that it searches.
    uint32_t database;
    // Its present pose, with the path that it is steered along.
    struct SinewFeatures features;
} SinewQuery;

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

// Changes a pose. A status other than `SINEW_OK` fails the call that it was given to.
typedef SinewStatus (*SinewAdjust)(void *user, SinewIkBody *body);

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

// Changes the pose. It may run any number of times between updates.
typedef SinewStatus (*SinewStageApply)(void *user, const void *state, SinewIkBody *body);

// Lets time pass in each update, at the character's speed.
typedef void (*SinewStageAdvance)(void *user, void *state, double seconds);

// Looks at the pose so far and at the world, right before the stage is applied.
typedef SinewStatus (*SinewStageSense)(void *user, void *state, const SinewIkBody *body, SinewWorld *world);

// Something that changes a character's pose and may remember from frame to frame, such as recoil. In a crowd
// its callbacks run on any thread. A status other than `SINEW_OK` fails the evaluation.
typedef struct SinewStage {
    // Set by `sinew_stage_defaults`.
    uint32_t size;
    // `SINEW_STAGE_*`; before the solvers by default. Stages of one order run as they were added.
    uint32_t order;
    // It may not be null.
    SinewStageApply apply;
    // Or null.
    SinewStageAdvance advance;
    // Or null.
    SinewStageSense sense;
    // Given to each callback. It is kept, also by clones.
    void *user;
    // What it remembers at first. The character keeps a copy, aligned to 8 bytes, which is in its clones and
    // snapshots byte for byte. So keep pointers out of it.
    const void *state;
    // The bytes in `state`.
    size_t state_size;
    // The only joints, beside those above them, that it reads in model space. Saying so is faster. With null,
    // it may read all.
    const uint32_t *reads;
    // The length of `reads`.
    size_t read_count;
} SinewStage;

// A node that follows a joint.
typedef struct SinewLink {
    uint32_t node;
    uint32_t joint;
} SinewLink;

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

// Changes the pose of the character at an index of the list. A status other than `SINEW_OK` fails that character.
typedef SinewStatus (*SinewCrowdAdjust)(void *user, size_t character, SinewIkBody *body);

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

// The nearest tick.
SinewStatus sinew_ticks_from_seconds(double seconds, int64_t *out);

// The name of the vector instructions in use, such as `avx2`. At first they are the widest that the machine has.
SinewStatus sinew_instruction_set(struct SinewText *out);

// How many sets this machine can run.
SinewStatus sinew_instruction_set_count(uint32_t *out);

// The name of one of them, narrowest first.
SinewStatus sinew_instruction_set_name(uint32_t set, struct SinewText *out);

// Uses the set of this name from now on, on all threads. All give the same bits.
SinewStatus sinew_instruction_set_select(const char *name);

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

// Writes the bytes of a `.sinew` file to `buffer`. `size` gets the bytes needed, also with
// `SINEW_ERROR_SHORT_BUFFER`.
SinewStatus sinew_asset_save_memory(const struct SinewAsset *asset,
                                    uint8_t *buffer,
                                    size_t capacity,
                                    size_t *size);

// Lets go of meshes, materials and textures, once the engine has its own copies. Poses, visibility and bounds
// stay as they were.
SinewStatus sinew_asset_drop_meshes(struct SinewAsset *asset);

// Whether two assets have the same joints, bones and morphs, so that the poses of one move the other's meshes.
SinewStatus sinew_asset_poses_like(const struct SinewAsset *asset,
                                   const struct SinewAsset *other,
                                   bool *out);

// Whether they also list the same meshes, so that one's visibility holds for the other.
SinewStatus sinew_asset_has_meshes_of(const struct SinewAsset *asset,
                                      const struct SinewAsset *other,
                                      bool *out);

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

// Describes a morph.
SinewStatus sinew_asset_morph(const struct SinewAsset *asset,
                              uint32_t morph,
                              struct SinewMorphInfo *out,
                              size_t size);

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

// A marker range, in the order added.
SinewStatus sinew_clip_range(const struct SinewClip *clip, uint32_t range, struct SinewRange *out);

// Loads the bytes of a `.bbanim` file as a clip, for an asset that came from a `.bbmod` file.
SinewStatus sinew_asset_load_bbanim(const struct SinewAsset *asset,
                                    const char *name,
                                    const uint8_t *bytes,
                                    size_t size,
                                    struct SinewClip **out);

// A library's clip on this humanoid. It shares the library's frames.
SinewStatus sinew_asset_retarget(const struct SinewAsset *asset,
                                 const struct SinewClip *clip,
                                 struct SinewClip **out);

// Another handle to the clip, to change by itself. They share their frames.
SinewStatus sinew_clip_clone(const struct SinewClip *clip, struct SinewClip **out);

// A marker's exact time.
SinewStatus sinew_clip_marker_ticks(const struct SinewClip *clip, uint32_t marker, int64_t *out);

// One of its curves.
SinewStatus sinew_clip_curve(const struct SinewClip *clip, uint32_t curve, struct SinewCurve *out);

// The value of its curve of this name at a time.
SinewStatus sinew_clip_sample_curve(const struct SinewClip *clip,
                                    const char *name,
                                    double seconds,
                                    float *out);

// How far its root motion has gone from its start to a time.
SinewStatus sinew_clip_root_motion(const struct SinewClip *clip, double seconds, struct SinewRootMotion *out);

// Renames it.
SinewStatus sinew_clip_set_name(struct SinewClip *clip, const char *name);

// Sets the seconds that it adds to a fade to it and from it, where none is given.
SinewStatus sinew_clip_set_fades(struct SinewClip *clip, float fade_in, float fade_out);

// Says whether it is meant to loop.
SinewStatus sinew_clip_set_loop(struct SinewClip *clip, bool is_loop);

// Sets the time from which it cycles while it repeats.
SinewStatus sinew_clip_set_loop_start(struct SinewClip *clip, double seconds);

// Sets the velocity in model space at which its planted feet stand still.
SinewStatus sinew_clip_set_stride(struct SinewClip *clip, const struct SinewVec3 *velocity);

// Adds a marker.
SinewStatus sinew_clip_add_marker(struct SinewClip *clip, const char *name, double seconds);

// Adds a marker range.
SinewStatus sinew_clip_add_range(struct SinewClip *clip, const char *name, double start, double end);

// Moves a joint's travel out of the pose and into root motion. `flags` are of `SINEW_ROOT_*`.
SinewStatus sinew_clip_extract_root_motion(struct SinewClip *clip,
                                           const struct SinewAsset *asset,
                                           uint32_t joint,
                                           uint32_t flags);

// The same, but only along `direction` unless that is null, and smoothed over so many seconds. The sway stays
// in the pose.
SinewStatus sinew_clip_extract_root_path(struct SinewClip *clip,
                                         const struct SinewAsset *asset,
                                         uint32_t joint,
                                         uint32_t flags,
                                         const struct SinewVec3 *direction,
                                         float smoothing);

// Drops its root motion, so that it plays on the spot.
SinewStatus sinew_clip_drop_root_motion(struct SinewClip *clip);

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

// The box around a box that has been moved, as from model space to the world.
SinewStatus sinew_bounds_transformed(const struct SinewBounds *bounds,
                                     const struct SinewMatrix *matrix,
                                     struct SinewBounds *out);

// Measures all of an asset's meshes, also the hidden ones.
SinewStatus sinew_bone_bounds_create(const struct SinewAsset *asset, struct SinewBoneBounds **out);

// Frees it. Null is allowed.
void sinew_bone_bounds_destroy(struct SinewBoneBounds *bounds);

// The box in model space around the meshes, as one character's linear palette moves them.
SinewStatus sinew_bone_bounds_around(const struct SinewBoneBounds *bounds,
                                     const struct SinewPalette *palette,
                                     struct SinewBounds *out);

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

// Describes an animation.
SinewStatus sinew_animation_info(const struct SinewAnimation *animation,
                                 struct SinewAnimationInfo *out,
                                 size_t size);

// Whether it has a channel of this name.
SinewStatus sinew_animation_has_channel(const struct SinewAnimation *animation, const char *name, bool *out);

// Removes the channel of this name, if it has one.
SinewStatus sinew_animation_remove_channel(struct SinewAnimation *animation, const char *name);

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

// Plays an animation when the one before it next ends or loops.
SinewStatus sinew_animator_queue(struct SinewAnimator *animator,
                                 const char *name,
                                 const struct SinewPlay *how);

// Cuts to a time in its animation.
SinewStatus sinew_animator_seek(struct SinewAnimator *animator, double seconds);

// Changes the speed of the animation that plays. 0 pauses it.
SinewStatus sinew_animator_set_speed(struct SinewAnimator *animator, float speed);

// The name of the animation that plays; empty without one.
SinewStatus sinew_animator_animation(const struct SinewAnimator *animator, struct SinewText *out);

// Where that animation is, in seconds.
SinewStatus sinew_animator_time(const struct SinewAnimator *animator, float *out);

// Copies a character with all its set-up and state. The copies share the asset and the clips.
SinewStatus sinew_character_clone(const struct SinewCharacter *character, struct SinewCharacter **out);

// Frees it. Null is allowed.
void sinew_character_destroy(struct SinewCharacter *character);

// Lets time pass, and replaces the events and the root motion. It computes no pose.
SinewStatus sinew_character_update(struct SinewCharacter *character, double seconds);

// The same by an exact number of ticks.
SinewStatus sinew_character_advance(struct SinewCharacter *character, int64_t ticks);

// Tells what it is doing.
SinewStatus sinew_character_info(const struct SinewCharacter *character,
                                 struct SinewCharacterInfo *out,
                                 size_t size);

// The number of events in the last update.
SinewStatus sinew_character_event_count(const struct SinewCharacter *character, uint32_t *out);

// One of them, in order.
SinewStatus sinew_character_event(const struct SinewCharacter *character,
                                  uint32_t event,
                                  struct SinewEvent *out,
                                  size_t size);

// How far the last update moved the character, by clips that have root motion.
SinewStatus sinew_character_root_motion(const struct SinewCharacter *character, struct SinewRootMotion *out);

// Moves and turns a character's place by root motion, with the same bits on every platform.
SinewStatus sinew_root_motion_apply(const struct SinewRootMotion *motion, struct SinewTransform *place);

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

// Sets aside the memory that a busy character needs, so that no frame allocates. Clones keep it.
SinewStatus sinew_character_reserve(struct SinewCharacter *character);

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

// One of the clips that show on a layer, as in a fade or a blend space.
SinewStatus sinew_character_mix(const struct SinewCharacter *character,
                                uint32_t layer,
                                uint32_t index,
                                struct SinewMix *out,
                                size_t size);

// The name of one of the clips in a layer's queue.
SinewStatus sinew_character_queued(const struct SinewCharacter *character,
                                   uint32_t layer,
                                   uint32_t index,
                                   struct SinewText *out);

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

// Whether a one-off clip shows on a layer in place of its state.
SinewStatus sinew_controller_is_playing_one_off(const struct SinewCharacter *controller,
                                                uint32_t layer,
                                                bool *out);

// Lends a controller's logic. The `sinew_stepper_*` functions that take it as `const` list its inputs, layers
// and states, and tell what it is doing. Do not destroy it.
SinewStatus sinew_controller_stepper(const struct SinewCharacter *controller, const SinewStepper **out);

// Describes one of the controllers that are stored in an asset.
SinewStatus sinew_asset_controller(const struct SinewAsset *asset,
                                   uint32_t controller,
                                   struct SinewMachineInfo *out,
                                   size_t size);

// Counts a stepper's inputs and layers.
SinewStatus sinew_stepper_machine(const SinewStepper *stepper, struct SinewMachineInfo *out, size_t size);

// The id of the input of a `SINEW_INPUT_*` kind and this name.
SinewStatus sinew_stepper_find_input(const SinewStepper *stepper,
                                     uint32_t kind,
                                     const char *name,
                                     uint32_t *out);

// Names an input of a `SINEW_INPUT_*` kind, and reads it back.
SinewStatus sinew_stepper_input(const SinewStepper *stepper,
                                uint32_t kind,
                                uint32_t id,
                                struct SinewInput *out,
                                size_t size);

// The index of the layer of this name.
SinewStatus sinew_stepper_find_layer(const SinewStepper *stepper, const char *name, uint32_t *out);

// Describes a layer, and tells where it is.
SinewStatus sinew_stepper_layer(const SinewStepper *stepper,
                                uint32_t layer,
                                struct SinewMachineLayer *out,
                                size_t size);

// The index of a layer's state of this name.
SinewStatus sinew_stepper_find_state(const SinewStepper *stepper,
                                     uint32_t layer,
                                     const char *name,
                                     uint32_t *out);

// Describes one of a layer's states.
SinewStatus sinew_stepper_state_info(const SinewStepper *stepper,
                                     uint32_t layer,
                                     uint32_t state,
                                     struct SinewStateInfo *out,
                                     size_t size);

// The name of one of a state's clips.
SinewStatus sinew_stepper_state_clip(const SinewStepper *stepper,
                                     uint32_t layer,
                                     uint32_t state,
                                     uint32_t clip,
                                     struct SinewText *out);

// Where one of the transitions out of a state leads, in the order in which they are tried.
SinewStatus sinew_stepper_state_exit(const SinewStepper *stepper,
                                     uint32_t layer,
                                     uint32_t state,
                                     uint32_t index,
                                     struct SinewState *out);

// Whether a layer's state is in the nested machine of this name, however deep.
SinewStatus sinew_stepper_is_within(const SinewStepper *stepper,
                                    uint32_t layer,
                                    const char *machine,
                                    bool *out);

// Writes what keeps each transition to a state from firing, a line for each and no zero at the end. `size`
// gets the bytes needed, also with `SINEW_ERROR_SHORT_BUFFER`. It is for debugging, and allocates.
SinewStatus sinew_stepper_why_not(const SinewStepper *stepper,
                                  uint32_t layer,
                                  uint32_t state,
                                  char *buffer,
                                  size_t capacity,
                                  size_t *size);

// The number of changes of state in the last update.
SinewStatus sinew_stepper_transition_count(const SinewStepper *stepper, uint32_t *out);

// One of them, in order.
SinewStatus sinew_stepper_transition(const SinewStepper *stepper,
                                     uint32_t transition,
                                     struct SinewTransition *out,
                                     size_t size);

// The number of events of states in the last update.
SinewStatus sinew_stepper_event_count(const SinewStepper *stepper, uint32_t *out);

// One of them, in order.
SinewStatus sinew_stepper_event(const SinewStepper *stepper,
                                uint32_t event,
                                struct SinewStateEvent *out,
                                size_t size);

// Makes a stepper for one of an asset's controllers; with a null `name`, the first. With `is_timed` it takes the
// times of the asset's clips, and does as a controller does. Without, `END` is an input.
SinewStatus sinew_stepper_create(const struct SinewAsset *asset,
                                 const char *name,
                                 bool is_timed,
                                 SinewStepper **out);

// Copies a stepper with all its state, as for a rollback.
SinewStatus sinew_stepper_clone(const SinewStepper *stepper, SinewStepper **out);

// Frees it. Null is allowed.
void sinew_stepper_destroy(SinewStepper *stepper);

// Turns a flag on or off. Inputs take effect at the start of the next update.
SinewStatus sinew_stepper_set_flag(SinewStepper *stepper, uint32_t flag, bool on);

// Pulls a trigger.
SinewStatus sinew_stepper_trigger(SinewStepper *stepper, uint32_t trigger);

// Sets a float.
SinewStatus sinew_stepper_set_float(SinewStepper *stepper, uint32_t id, float value);

// Sets `END`, for a stepper that is not timed.
SinewStatus sinew_stepper_set_end(SinewStepper *stepper, bool on);

// Enters a state at the start of the next update, whatever the transitions say.
SinewStatus sinew_stepper_force(SinewStepper *stepper, uint32_t layer, uint32_t state, float blend_seconds);

// Lets time pass, and replaces the transitions and the events.
SinewStatus sinew_stepper_update(SinewStepper *stepper, double seconds);

// The same by an exact number of ticks.
SinewStatus sinew_stepper_advance(SinewStepper *stepper, int64_t ticks);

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

// Gives one joint back to its clips.
SinewStatus sinew_character_clear_override(struct SinewCharacter *character, uint32_t joint);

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

// Has the character's feet put on the ground in each pose, before its solvers run. No legs turn that off,
// and forget the ground.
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

// Has the feet go straight to the ground in the next pose. A teleport needs no such call.
SinewStatus sinew_character_reset_feet(struct SinewCharacter *character);

// Whether a leg's foot is being held in place. A leg that it lacks is not.
SinewStatus sinew_character_is_planted(const struct SinewCharacter *character, uint32_t leg, bool *out);

// Makes feet that belong to no character. With no legs they are a humanoid's, and `pelvis` does not count.
SinewStatus sinew_feet_create(const struct SinewAsset *asset,
                              uint32_t pelvis,
                              const struct SinewLeg *legs,
                              size_t leg_count,
                              const struct SinewFooting *footing,
                              struct SinewFeet **out);

// Frees it. Null is allowed.
void sinew_feet_destroy(struct SinewFeet *feet);

// Puts a pose's feet on the ground, `seconds` after the last call.
SinewStatus sinew_feet_place(struct SinewFeet *feet,
                             SinewIkBody *body,
                             const struct SinewMatrix *to_world,
                             bool airborne,
                             double seconds,
                             SinewGroundQuery ground,
                             void *user);

// As `sinew_character_reset_feet`.
SinewStatus sinew_feet_reset(struct SinewFeet *feet);

// As `sinew_character_is_planted`.
SinewStatus sinew_feet_is_planted(const struct SinewFeet *feet, uint32_t leg, bool *out);

// Sets the ground that a character's feet and stages ask for; null is none. Setting feet sets it too. `ground`
// and `user` are kept, also by clones.
SinewStatus sinew_character_set_ground(struct SinewCharacter *character,
                                       SinewGroundQuery ground,
                                       void *user);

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

// Describes a spring. `sinew_asset_rig` counts them.
SinewStatus sinew_asset_spring(const struct SinewAsset *asset,
                               uint32_t spring,
                               struct SinewSpring *out,
                               size_t size);

// Describes a collider.
SinewStatus sinew_asset_collider(const struct SinewAsset *asset,
                                 uint32_t collider,
                                 struct SinewCollider *out,
                                 size_t size);

// Describes a constraint.
SinewStatus sinew_asset_constraint(const struct SinewAsset *asset,
                                   uint32_t constraint,
                                   struct SinewConstraint *out,
                                   size_t size);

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

// The index of the database of this name.
SinewStatus sinew_asset_find_database(const struct SinewAsset *asset, const char *name, uint32_t *out);

// Describes a database. `tags` are from `sinew_asset_tags`; those that no take has count as the first take's.
SinewStatus sinew_asset_database(const struct SinewAsset *asset,
                                 uint32_t database,
                                 uint64_t tags,
                                 struct SinewDatabaseInfo *out,
                                 size_t size);

// Describes one of a database's spans.
SinewStatus sinew_asset_database_span(const struct SinewAsset *asset,
                                      uint32_t database,
                                      uint32_t span,
                                      struct SinewSpan *out,
                                      size_t size);

// The name of one of a span's tags.
SinewStatus sinew_asset_database_tag(const struct SinewAsset *asset,
                                     uint32_t database,
                                     uint32_t span,
                                     uint32_t tag,
                                     struct SinewText *out);

// Writes every frame that a search with these tags can find to `frames`, which has room for `capacity`.
SinewStatus sinew_asset_database_frames(const struct SinewAsset *asset,
                                        uint32_t database,
                                        uint64_t tags,
                                        struct SinewMatch *frames,
                                        size_t capacity);

// The frame of the least cost. If none is under `limit`, the match has no clip and its cost is infinite.
SinewStatus sinew_asset_database_search(const struct SinewAsset *asset,
                                        uint32_t database,
                                        uint64_t tags,
                                        const struct SinewFeatures *query,
                                        float limit,
                                        struct SinewMatch *out);

// Writes features as the `SINEW_FEATURE_COUNT` numbers between which the search measures distances.
SinewStatus sinew_asset_database_normalize(const struct SinewAsset *asset,
                                           uint32_t database,
                                           const struct SinewFeatures *features,
                                           float *out,
                                           size_t capacity);

// Tells what a character that is matching looks for.
SinewStatus sinew_character_query(const struct SinewCharacter *character,
                                  struct SinewQuery *out,
                                  size_t size);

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

// The same, and the other arm holds the weapon too, unless `support` is null.
SinewStatus sinew_character_add_supported_aim(struct SinewCharacter *character,
                                              uint32_t side,
                                              const struct SinewTransform *barrel,
                                              const struct SinewSupport *support,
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

// Computes a pose and changes nothing of the character, so its springs, feet and stages go by what they last
// sensed. Unless `adjust` is null, it changes the pose after the overrides and before the stages; a character
// with a plan takes a stage for that.
SinewStatus sinew_character_evaluate_with(const struct SinewCharacter *character,
                                          struct SinewFrame *frame,
                                          SinewAdjust adjust,
                                          void *user);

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

// A joint in parent space as the clips left it, before overrides, stages and IK.
SinewStatus sinew_frame_animated(const struct SinewFrame *frame, uint32_t joint, struct SinewTransform *out);

// The same in model space.
SinewStatus sinew_frame_animated_in_model(const struct SinewFrame *frame,
                                          uint32_t joint,
                                          struct SinewMatrix *out);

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

// The same into a pose.
SinewStatus sinew_frame_to_pose(const struct SinewFrame *frame, struct SinewPose *pose);

// The name of one of the masks that are stored in an asset.
SinewStatus sinew_asset_mask_name(const struct SinewAsset *asset, uint32_t mask, struct SinewText *out);

// A copy of the stored mask of this name.
SinewStatus sinew_asset_find_mask(const struct SinewAsset *asset, const char *name, struct SinewMask **out);

// Makes a mask with every joint at 1 if `is_full`, and else at 0.
SinewStatus sinew_mask_create(const struct SinewAsset *asset, bool is_full, struct SinewMask **out);

// Frees it. Null is allowed.
void sinew_mask_destroy(struct SinewMask *mask);

// Sets one joint's weight. It allocates, as the next function does.
SinewStatus sinew_mask_set_joint(struct SinewMask *mask, uint32_t joint, float weight);

// Sets the weight of a joint and all below it, easing in over so many generations, which may be 0.
SinewStatus sinew_mask_set_subtree(struct SinewMask *mask, uint32_t top, float weight, uint16_t generations);

// One joint's weight.
SinewStatus sinew_mask_weight(const struct SinewMask *mask, uint32_t joint, float *out);

// Makes an asset's rest pose.
SinewStatus sinew_pose_create(const struct SinewAsset *asset, struct SinewPose **out);

// Frees it. Null is allowed.
void sinew_pose_destroy(struct SinewPose *pose);

// Goes back to the rest pose.
SinewStatus sinew_pose_reset(struct SinewPose *pose);

// Becomes another pose of its skeleton.
SinewStatus sinew_pose_copy_from(struct SinewPose *pose, const struct SinewPose *other);

// One joint.
SinewStatus sinew_pose_joint(const struct SinewPose *pose, uint32_t joint, struct SinewTransform *out);

// Sets one joint.
SinewStatus sinew_pose_set_joint(struct SinewPose *pose,
                                 uint32_t joint,
                                 const struct SinewTransform *transform);

// Writes every joint to `joints`, which has room for `capacity`, as `sinew_player_play_pose` takes them.
SinewStatus sinew_pose_joints(const struct SinewPose *pose, struct SinewTransform *joints, size_t capacity);

// Sets every joint.
SinewStatus sinew_pose_set_joints(struct SinewPose *pose, const struct SinewTransform *joints, size_t count);

// Becomes a level-0 clip's pose at a time, which is clamped to the clip.
SinewStatus sinew_pose_sample(struct SinewPose *pose, const struct SinewClip *clip, double seconds);

// Moves towards another pose by a weight from 0 to 1, times each joint's in `mask` unless that is null.
SinewStatus sinew_pose_blend(struct SinewPose *pose,
                             const struct SinewPose *other,
                             float weight,
                             const struct SinewMask *mask);

// Adds how `other` differs from `reference`, by such a weight.
SinewStatus sinew_pose_add(struct SinewPose *pose,
                           const struct SinewPose *other,
                           const struct SinewPose *reference,
                           float weight,
                           const struct SinewMask *mask);

// Makes an asset's rest pose.
SinewStatus sinew_model_pose_create(const struct SinewAsset *asset, struct SinewModelPose **out);

// Frees it. Null is allowed.
void sinew_model_pose_destroy(struct SinewModelPose *model);

// Becomes another pose of its skeleton.
SinewStatus sinew_model_pose_copy_from(struct SinewModelPose *model, const struct SinewModelPose *other);

// One joint.
SinewStatus sinew_model_pose_joint(const struct SinewModelPose *model,
                                   uint32_t joint,
                                   struct SinewMatrix *out);

// Sets one joint. Its children stay where they are.
SinewStatus sinew_model_pose_set_joint(struct SinewModelPose *model,
                                       uint32_t joint,
                                       const struct SinewMatrix *matrix);

// Becomes the pose of a clip of any level at a time, and uses `scratch` as it likes.
SinewStatus sinew_model_pose_sample(struct SinewModelPose *model,
                                    const struct SinewClip *clip,
                                    double seconds,
                                    struct SinewPose *scratch);

// Takes a pose to model space.
SinewStatus sinew_pose_to_model(const struct SinewPose *pose, struct SinewModelPose *model);

// The reverse. What a scale of zero has erased comes out as at rest.
SinewStatus sinew_model_pose_to_parent(const struct SinewModelPose *model, struct SinewPose *pose);

// One bone of a palette of either format, such as a rigid mesh's.
SinewStatus sinew_palette_matrix(const struct SinewPalette *palette, uint32_t bone, struct SinewMatrix *out);

// Makes memory for a palette of a `SINEW_SKINNING_*`.
SinewStatus sinew_palette_buffer_create(const struct SinewAsset *asset,
                                        uint32_t skinning,
                                        struct SinewPaletteBuffer **out);

// Frees it. Null is allowed.
void sinew_palette_buffer_destroy(struct SinewPaletteBuffer *buffer);

// Computes the palette of a pose in model space.
SinewStatus sinew_palette_buffer_compute(struct SinewPaletteBuffer *buffer,
                                         const struct SinewModelPose *model);

// Lends the palette.
SinewStatus sinew_palette_buffer_palette(const struct SinewPaletteBuffer *buffer, struct SinewPalette *out);

// A joint in model space.
SinewStatus sinew_ik_body_joint(const SinewIkBody *body, uint32_t joint, struct SinewMatrix *out);

// A joint in parent space.
SinewStatus sinew_ik_body_joint_in_parent(const SinewIkBody *body,
                                          uint32_t joint,
                                          struct SinewTransform *out);

// Copies every joint in parent space.
SinewStatus sinew_ik_body_to_pose(const SinewIkBody *body, struct SinewPose *pose);

// The seconds of the character's updates since a callback last adjusted it in this frame or crowd.
SinewStatus sinew_ik_body_elapsed(const SinewIkBody *body, double *out);

// Sets a joint in parent space, and brings model space up to date.
SinewStatus sinew_ik_body_set_joint(SinewIkBody *body,
                                    uint32_t joint,
                                    const struct SinewTransform *transform);

// The same for every joint.
SinewStatus sinew_ik_body_set_pose(SinewIkBody *body, const struct SinewPose *pose);

// Turns a joint further, with all below it, about the axes of model space.
SinewStatus sinew_ik_body_turn(SinewIkBody *body, uint32_t joint, const struct SinewQuat *rotation);

// Makes a solver for an asset's skeleton.
SinewStatus sinew_ik_create(const struct SinewAsset *asset,
                            const struct SinewSolver *solver,
                            struct SinewIk **out);

// Frees it. Null is allowed.
void sinew_ik_destroy(struct SinewIk *ik);

// Solves the pose that a callback is lent, with one goal, or one for each of a tree's tips.
SinewStatus sinew_ik_solve(const struct SinewIk *ik,
                           SinewIkBody *body,
                           const struct SinewGoal *goals,
                           size_t count,
                           struct SinewOutcome *out);

// The same for a pose of the game's own. `model` gets the result in model space.
SinewStatus sinew_ik_solve_pose(const struct SinewIk *ik,
                                struct SinewPose *pose,
                                struct SinewModelPose *model,
                                const struct SinewGoal *goals,
                                size_t count,
                                struct SinewOutcome *out);

// Takes a pose to model space, and lends both to a callback, which may run several solvers and feet on them.
SinewStatus sinew_pose_adjust(struct SinewPose *pose,
                              struct SinewModelPose *model,
                              SinewAdjust adjust,
                              void *user);

// FABRIK on plain points: the last goes to the goal, while the first and the distances between neighbours stay.
// Of `effort`, which may be null, only the tolerance and the iterations count.
SinewStatus sinew_reach(struct SinewVec3 *points,
                        size_t count,
                        const struct SinewGoal *goal,
                        const struct SinewSolver *effort,
                        struct SinewOutcome *out);

// Starts options for a stage with no callbacks and no state.
SinewStatus sinew_stage_defaults(struct SinewStage *out, size_t size);

// Adds a stage, and gives its index. Stages need clips at level 0.
SinewStatus sinew_character_add_stage(struct SinewCharacter *character,
                                      const struct SinewStage *stage,
                                      uint32_t *out);

// Lends what a stage remembers, to read or to change.
SinewStatus sinew_character_stage_state(struct SinewCharacter *character, uint32_t stage, void **out);

// Removes all of the game's own stages.
SinewStatus sinew_character_clear_stages(struct SinewCharacter *character);

// From the character's model space to the world.
SinewStatus sinew_world_place(const SinewWorld *world, struct SinewMatrix *out);

// The velocity in model space at which the feet of what the character plays stand still.
SinewStatus sinew_world_stride_velocity(const SinewWorld *world, struct SinewVec3 *out);

// Asks the character's ground query. If a ray down from a point in the world meets the ground, it writes where
// and the normal there, and gives true.
SinewStatus sinew_world_ground_below(SinewWorld *world,
                                     const struct SinewVec3 *from,
                                     struct SinewVec3 *point,
                                     struct SinewVec3 *normal,
                                     bool *out);

// Starts an empty plan, for a game with its own blend tree. The character shows it in place of what it plays,
// alone or in a crowd, and its overrides, stages and solvers apply. Start it again in each frame: that allocates
// only while plans grow. A plan is in no snapshot.
SinewStatus sinew_character_start_plan(struct SinewCharacter *character);

// Has the character show what it plays again.
SinewStatus sinew_character_stop_plan(struct SinewCharacter *character);

// Sets up a layer for all of the character's plans, and gives its index.
SinewStatus sinew_character_define_plan_layer(struct SinewCharacter *character,
                                              const struct SinewLayer *layer,
                                              uint32_t *out);

// Starts such a layer over all that the plan has, at a weight from 0 to 1.
SinewStatus sinew_character_plan_layer(struct SinewCharacter *character, uint32_t layer, float weight);

// Adds a clip at a time to the plan's last layer, or else to a plain one. Where a layer's weights sum to less than
// 1, what is below shows; where to more, they are scaled down.
SinewStatus sinew_character_plan_clip(struct SinewCharacter *character,
                                      const struct SinewClip *clip,
                                      double seconds,
                                      float weight,
                                      bool mirror);

// The same for a copy of a whole pose.
SinewStatus sinew_character_plan_pose(struct SinewCharacter *character,
                                      const struct SinewPose *pose,
                                      float weight);

// Adds the layers that the character plays, over all that the plan has. Outside a crowd, its springs, feet and
// stages then go by what they last sensed.
SinewStatus sinew_character_plan_playback(struct SinewCharacter *character);

// Links each joint to the node with its name, and leaves out those with none. `nodes` are the scene's below the
// character, parents first.
SinewStatus sinew_links_create(const struct SinewAsset *asset,
                               const struct SinewJoint *nodes,
                               size_t node_count,
                               struct SinewLinks **out);

// Frees it. Null is allowed.
void sinew_links_destroy(struct SinewLinks *links);

// Fails if a bone's joint has no node, or its node rests elsewhere.
SinewStatus sinew_links_check(const struct SinewLinks *links);

// The number of links.
SinewStatus sinew_links_count(const struct SinewLinks *links, uint32_t *out);

// One of them.
SinewStatus sinew_links_link(const struct SinewLinks *links, uint32_t link, struct SinewLink *out);

// The transform of a link's node in a frame's pose, relative to the node's parent.
SinewStatus sinew_links_transform(const struct SinewLinks *links,
                                  uint32_t link,
                                  const struct SinewFrame *frame,
                                  struct SinewTransform *out);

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

// The same with a callback on each pose, as for `sinew_character_evaluate_with`.
SinewStatus sinew_crowd_evaluate_with(struct SinewCrowd *crowd,
                                      struct SinewCharacter *const *characters,
                                      size_t count,
                                      SinewCrowdAdjust adjust,
                                      void *user);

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
