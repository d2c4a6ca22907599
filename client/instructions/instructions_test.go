package instructions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

var pnpm = &chroniclev1.Improvement{Line: "Use pnpm,\nnot npm.", Terms: []string{"pnpm"}}

func repository(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
	return root
}

func TestAdd(t *testing.T) {
	const section = heading + "\n\n- Use pnpm, not npm.\n"
	for name, c := range map[string]struct {
		files      map[string]string
		path, want string
	}{
		"no file":         {map[string]string{"CLAUDE.md": "Hello\n"}, ".github/copilot-instructions.md", section},
		"no last newline": {map[string]string{"AGENTS.md": "Hello"}, "AGENTS.md", "Hello\n\n" + section},
		"BOM and CRLF":    {map[string]string{"AGENTS.md": "\ufeffHello\r\n"}, "AGENTS.md", "\ufeffHello\r\n\r\n" + strings.ReplaceAll(section, "\n", "\r\n")},
		"a second time":   {map[string]string{"AGENTS.md": heading + "\n\n- One.\n"}, "AGENTS.md", heading + "\n\n- One.\n- Use pnpm, not npm.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			root := repository(t, c.files)
			in, err := Read(root, "")
			require.NoError(t, err)
			require.False(t, in.Says(pnpm))
			require.NoError(t, in.Add([]*chroniclev1.Improvement{pnpm}))
			got, err := os.ReadFile(filepath.Join(root, c.path))
			require.NoError(t, err)
			assert.Equal(t, c.want, string(got))

			in, err = Read(root, "")
			require.NoError(t, err)
			assert.True(t, in.Says(pnpm))
		})
	}
}

func TestSays(t *testing.T) {
	in, err := Read(repository(t, map[string]string{"CLAUDE.md": "Start the database with Docker\nCompose.\n\n- Use go\n- test often\n"}), "")
	require.NoError(t, err)
	assert.True(t, in.Says(&chroniclev1.Improvement{Terms: []string{"docker", "compose"}}))
	assert.False(t, in.Says(&chroniclev1.Improvement{Terms: []string{"go", "test"}}))
}

func TestDiff(t *testing.T) {
	in, err := Read(repository(t, map[string]string{"AGENTS.md": "1\n2\n3\n4\n"}), "")
	require.NoError(t, err)
	want := []string{"--- a/AGENTS.md", "+++ b/AGENTS.md", "@@ -2,3 +2,7 @@", " 2", " 3", " 4", "+", "+" + heading, "+", "+- Use pnpm, not npm."}
	assert.Equal(t, want, in.Diff([]*chroniclev1.Improvement{pnpm}))
}

func TestRefusals(t *testing.T) {
	_, err := Read(t.TempDir(), "../AGENTS.md")
	assert.ErrorContains(t, err, "not a path within")
	_, err = Read(repository(t, map[string]string{"AGENTS.md": "\xff\xfeH\x00"}), "")
	assert.ErrorContains(t, err, "AGENTS.md: it is not UTF-8")

	root := t.TempDir()
	if os.Symlink(filepath.Join(t.TempDir(), "elsewhere.md"), filepath.Join(root, "AGENTS.md")) != nil {
		t.Skip("this system has no symbolic links")
	}
	_, err = Read(root, "")
	assert.ErrorContains(t, err, "AGENTS.md")
}
