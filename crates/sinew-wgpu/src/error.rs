//! What can go wrong.

/// The result of anything here that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call draws nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model has more bones than a uniform buffer holds.
    #[error(
        "the model has {bones} bones, but uniform buffers hold {}; use a device with storage buffers, \
         or fewer bones",
        crate::UNIFORM_BONES
    )]
    #[non_exhaustive]
    Bones {
        /// How many it has.
        bones: usize,
    },
    /// Something is beyond the device's limits. The text says what.
    #[error("{0}")]
    Device(String),
    /// A pose, a crowd or baked clips are of another asset than the model.
    #[error("the {0} is of another asset than the model")]
    WrongAsset(&'static str),
    /// The user's fragment shader was refused. The text is the compiler's.
    #[error("the fragment shader is refused: {0}")]
    Shader(String),
    /// An image cannot be decoded.
    #[error("the image cannot be decoded: {0}")]
    Image(String),
    /// A name, an index or a clip does not fit.
    #[error(transparent)]
    Sinew(#[from] sinew::Error),
}
