package github

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

var (
	cloudVariables  = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	serverVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
)

// tokenVariables returns the variables whose token may go to a host, best first. As in gh, the hosts
// that GitHub runs have one pair and Enterprise Servers another, and neither falls back on the other.
func tokenVariables(host string) []string {
	if host == publicHost || strings.HasSuffix(host, "."+publicHost) || strings.HasSuffix(host, ".ghe.com") {
		return cloudVariables
	}
	return serverVariables
}

// findToken looks where gh does, and then asks gh.
func findToken(ctx context.Context, host string, getenv func(string) string) string {
	for _, name := range tokenVariables(host) {
		if token := strings.TrimSpace(getenv(name)); token != "" {
			return token
		}
	}
	gh := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host)
	// Older releases of gh answer with GITHUB_TOKEN for an Enterprise Server, in a codespace for one.
	gh.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return slices.Contains(cloudVariables, name) || slices.Contains(serverVariables, name)
	})
	printed, _ := gh.Output() // gh may be absent or signed out
	return strings.TrimSpace(string(printed))
}
