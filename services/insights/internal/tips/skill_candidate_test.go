package tips

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/chronicle/chronicle/services/insights/internal/history"
	"github.com/chronicle/chronicle/services/insights/internal/historytest"
)

func TestSkillCandidate(t *testing.T) {
	migrations := func(n int, skills ...string) history.History {
		return historytest.Times(n, func(s *session, i int) {
			s.Prompt("Migrate the schema").Run(fmt.Sprint("goose create m", i)).Run("ls").Run("sqlc generate").Run("docker compose restart").Run("go test ./...")
			s.Last().Skills = skills
		})
	}
	draft := fires(t, skillCandidate, migrations(3), 3, "`goose create m2`, then `sqlc generate`, then `docker compose restart`.").GetDraft()
	assert.Equal(t, ".github/skills/migrate-schema/SKILL.md", draft.GetPath())
	assert.Contains(t, draft.GetContent(), "\n2. Run `sqlc generate`.\n")
	silent(t, skillCandidate, migrations(2), "twice is no routine")
	silent(t, skillCandidate, migrations(3, "migrate"), "there is a skill")
}
