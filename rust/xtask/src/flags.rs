//! The command line.

use crate::godot::PhysicsEngine;

xflags::xflags! {
    /// Builds, runs, tests and packages Tangible.
    cmd xtask {
        /// Builds the library into addons/tangible/bin.
        cmd build {
            /// Cargo's profile: dev (optimised; the default) or release (adds LTO).
            optional --profile name: String
            /// A Rust target triple, or universal-apple-darwin. The default is this machine.
            optional --target triple: String
        }

        /// Builds the library, and copies the addon and the tests into godot_project.
        cmd stage {}

        /// Runs the demo: in a headset, else on the desktop, else as a scripted tour.
        cmd demo {
            /// Runs the scripted tour without a window, even if there is a display.
            optional --tour
            /// Stays on the desktop, even if there is an OpenXR runtime.
            optional --desktop
            /// Builds it for a Quest, installs it over USB and starts it.
            optional --quest
            /// Runs the addon's self-test in place of the demo.
            optional --self-test
            /// Cargo's profile. The default is dev, and release for a Quest.
            optional --profile name: String
            /// The physics engine: jolt (the default) or godot.
            optional --engine name: PhysicsEngine
        }

        /// Opens the demo in Godot's editor.
        cmd editor {}

        /// Runs the Rust tests, the scene tests under both physics engines, and the editor checks.
        cmd test {
            /// Only test files whose path, and Rust tests whose name, contains this.
            optional filter: String
            /// Only this physics engine: jolt or godot.
            optional --engine name: PhysicsEngine
            /// Only test functions in Godot whose name contains this.
            optional --case text: String
            /// Leaves out the Rust tests, and the editor checks unless the filter says "editor".
            optional --scenes-only
            /// Runs only the tests in tests/xr, against Monado, a real OpenXR runtime. Linux only.
            optional --xr
            /// Shows everything that the tests print, as a filter does.
            optional -v, --verbose
            /// How long one test in Godot may take. The default is 300.
            optional --timeout seconds: u64
        }

        /// Runs rustfmt, clippy, gdformat, gdlint and Godot's own type check, and counts thread-locals.
        cmd lint {}

        /// Measures the cost of a tick inside Godot, against baselines in the same run.
        cmd bench {
            /// Only benchmarks whose name contains this.
            optional filter: String
            /// Cargo's profile. The default is release.
            optional --profile name: String
            /// How often each contender runs. The default is 7.
            optional --rounds count: u32
            /// One short round: it shows that every scene works, and gives rough figures.
            optional --quick
            /// The physics engine: jolt (the default) or godot.
            optional --engine name: PhysicsEngine
        }

        /// Writes dist/tangible-VERSION.zip, with every library that is in addons/tangible/bin.
        cmd package {
            /// Cargo's profile for this machine's library. The default is release.
            optional --profile name: String
            /// Builds nothing: the libraries are there already.
            optional --prebuilt
            /// Then tries the zip in an empty project, and on Linux in an exported game.
            optional --check
        }

        /// Exports the demo into dist.
        cmd export {
            /// Linux, Windows, macOS or Quest. For another machine, `build --target` comes first.
            required preset: String
            /// Cargo's profile for this machine's library. The default is release.
            optional --profile name: String
            /// Builds nothing: the libraries are there already.
            optional --prebuilt
        }
    }
}
