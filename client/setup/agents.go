package setup

import (
	"os"
	"slices"

	"github.com/chronicle/chronicle/internal/session/agent"
)

// Agents returns the names of the agents that Chronicle can add itself to.
func Agents() []string {
	var names []string
	for _, p := range agent.All() {
		if p.Hooks != nil || p.MCP != nil {
			names = append(names, p.Name)
		}
	}
	return names
}

// existingHomes returns an agent's first home, or every one, less those that are not on the machine.
func existingHomes(p agent.Profile, m agent.Machine, every bool) []string {
	homes := p.Homes(m)
	if !every {
		homes = homes[:min(1, len(homes))]
	}
	return slices.DeleteFunc(homes, func(home string) bool {
		info, err := os.Stat(home)
		return err != nil || !info.IsDir()
	})
}
