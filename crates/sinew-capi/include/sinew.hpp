// Sinew for C++11: each handle of sinew.h as a class that owns it, and each function as a method. That header
// documents every call, and get() gives the handle for it.
//
// A failure throws sinew::Error. Without exceptions it is printed and ends the program, so call the C
// function where failure is expected, as in loading a player's file.

#ifndef SINEW_HPP
#define SINEW_HPP

#include "sinew/asset.hpp"
#include "sinew/character.hpp"
#include "sinew/controller.hpp"
#include "sinew/crowd.hpp"
#include "sinew/frame.hpp"
#include "sinew/handle.hpp"
#include "sinew/keyframes.hpp"
#include "sinew/library.hpp"
#include "sinew/options.hpp"
#include "sinew/pose.hpp"
#include "sinew/solving.hpp"

#endif  // SINEW_HPP
