//! The everyday tools, through the commands that users type.

mod dependencies;
mod depfile;
mod documentation;
mod help;
mod outputs;
mod scripts;
