package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func load(t *testing.T, file string, environ ...string) (Config, error) {
	home := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(file), 0o600))
	return Load("", append(environ, "CHRONICLE_HOME="+home))
}

func TestTheEnvironmentOverridesTheFile(t *testing.T) {
	c, err := load(t, "\ufeffkeep:\r\n  prompt: 40\r\n\r\n  response: 50\r\ntoken: hunter2\r\n", "CHRONICLE_KEEP_PROMPT=60", "CHRONICLE_EXCLUDE=a/*, b/c,")
	require.NoError(t, err)
	assert.Equal(t, Keep{Prompt: 60, Response: 50, Messages: true}, c.Keep)
	assert.Equal(t, []string{"a/*", "b/c"}, c.Exclude)
	assert.EqualValues(t, "hunter2", c.Token)
	assert.NotContains(t, fmt.Sprintf("%+v", c), "hunter2")
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for file, want := range map[string]string{
		"kept: {prompt: 1}":             "kept",
		"keep: {prompt: 0}":             "keep.prompt",
		"server: chronicle.example.com": "server",
		"auth: {oidc: {issuer: 'https://accounts.google.com', client_id: a, admin_groups: [b]}}": "auth.oidc.allowed_domains",
		"auth: {secret: short}":              "auth.secret",
		"chat: {url: 'https://example.com'}": "chat.model",
	} {
		_, err := load(t, file)
		assert.ErrorContains(t, err, want)
	}
}

// keys returns the key of every setting that has a variable.
func keys(group reflect.Type, prefix string) (found []string) {
	for field := range group.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case name == "-" || field.Tag.Get("env") == "-":
		case field.Anonymous:
			found = append(found, keys(field.Type, prefix)...)
		case field.Type.Kind() == reflect.Struct:
			found = append(found, keys(field.Type, prefix+name+".")...)
		default:
			found = append(found, prefix+name)
		}
	}
	return found
}

func TestEverySettingIsDocumentedAndHasItsVariable(t *testing.T) {
	pages, err := filepath.Glob("../../../docs/*.md")
	require.NoError(t, err)
	var manual strings.Builder
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		manual.Write(text)
	}
	fields, err := env.GetFieldParamsWithOptions(&Config{}, envOptions)
	require.NoError(t, err)
	variables := map[string]bool{}
	for _, field := range fields {
		variables[field.Key] = true
	}
	for _, key := range keys(reflect.TypeFor[Config](), "") {
		assert.True(t, strings.Contains(manual.String(), "| `"+key+"` |"), "%s has no row in docs/", key)
		assert.True(t, variables["CHRONICLE_"+strings.ToUpper(strings.ReplaceAll(key, ".", "_"))], "the variable of %s does not follow from its key", key)
	}
}
