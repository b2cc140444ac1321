//! Reads, checks, draws and generates code for Sinew's animation controllers.
