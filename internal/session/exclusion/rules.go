package exclusion

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// OnMachine returns rules as they apply on this machine. A folder that starts with ~ is below the
// given home, and one that is reached through a link is excluded under its real name too.
func OnMachine(rules *chroniclev1.Exclusions, home string) *chroniclev1.Exclusions {
	local := &chroniclev1.Exclusions{Repositories: rules.GetRepositories(), Agents: rules.GetAgents()}
	for _, glob := range rules.GetFolders() {
		if rest, ok := strings.CutPrefix(glob, "~"); ok {
			glob = home + rest
		}
		local.Folders = append(local.Folders, glob)
		fixed, pattern := glob, ""
		if strings.ContainsAny(glob, "*?[{") {
			fixed, pattern = doublestar.SplitPattern(filepath.ToSlash(glob))
		}
		if target, err := filepath.EvalSymlinks(fixed); err == nil && filepath.IsAbs(target) {
			local.Folders = append(local.Folders, filepath.Join(target, pattern))
		}
	}
	local.Folders = slices.Compact(local.GetFolders())
	return local
}
