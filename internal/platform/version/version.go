// Package version says which build of Chronicle this is.
package version

import "runtime/debug"

// stamped is set by the linker in release builds.
var stamped string

// String returns the release's name or, for any other build, what the Go toolchain recorded.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && stamped == "" {
		return info.Main.Version
	}
	return stamped
}
