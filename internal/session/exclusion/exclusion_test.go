package exclusion

import (
	"testing"

	"github.com/stretchr/testify/assert"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestEveryUsualSpellingExcludes(t *testing.T) {
	session := &chroniclev1.SessionCopies{Agent: "vscode", Cwd: `C:\Work\Clients\bank`, Repositories: []string{"acme/shop", "Acme/Secret-Plan"}}
	for glob, excluded := range map[string]bool{
		"acme/secret-*": true, "ACME/SECRET-PLAN/": true, "secret-plan": true, "acme": true, "*": true, "github.com/acme/secret-plan": true,
		"https://github.com/acme/secret-plan.git": true, "git@github.com:acme/secret-plan.git": true,
		"acme/secret": false, "other/*": false, "": false,
	} {
		assert.Equal(t, excluded, Reason(&chroniclev1.Exclusions{Repositories: []string{glob}}, session) != "", glob)
	}
	for glob, excluded := range map[string]bool{`c:\work\clients\`: true, "C:/Work/*/bank": true, "**/clients": true, `C:\Work\Client`: false} {
		assert.Equal(t, excluded, Reason(&chroniclev1.Exclusions{Folders: []string{glob}}, session) != "", glob)
	}
	assert.Equal(t, "agent VS Code", Reason(&chroniclev1.Exclusions{Agents: []string{"cli", "VS Code"}}, session))
	assert.False(t, Valid("acme/[secret"))
}
