//! The BVH reader, through the public API, on files that the tests write.

mod damage;
#[path = "../obj/model.rs"]
mod model;
mod motion;
mod spelling;

use model::Model;
use sinew_convert::Options;

/// In half a second the hips rise by 1 and turn a quarter about Z. The hand is 1 along their Y.
const WAVE: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0.0 0.0 0.0
  CHANNELS 4 Xposition Yposition Zposition Zrotation
  JOINT rig:Левая рука
  {
    OFFSET 0.0 1.0 0.0
    CHANNELS 1 Xrotation
    End Site
    {
      OFFSET 0.0 0.5 0.0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0.0 0.0 0.0 0.0 0.0
0.0 1.0 0.0 90.0 90.0
";

fn read(text: impl AsRef<[u8]>) -> Result<Model, String> {
    Model::write(&[("take.bvh", text.as_ref())], &Options::default())
}
