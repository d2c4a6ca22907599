package login

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// SaveServer sets `server` in a settings file, and keeps the rest of it, comments included.
func SaveServer(path, server string) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	setting := []*yaml.Node{{Kind: yaml.ScalarNode, Value: "server"}, {Kind: yaml.ScalarNode, Value: server}}
	// A file of nothing but comments has no document to keep them.
	comments := slices.Concat(text, []byte("\n"))
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		document = yaml.Node{Kind: yaml.MappingNode, Content: setting}
	} else {
		comments = nil
		set(document.Content[0], setting)
	}
	if text, err = yaml.Marshal(&document); err != nil {
		return err
	}
	if len(comments) > 1 {
		text = append(comments, text...)
	}
	return statefile.Replace(path, text, 0o600)
}

// set puts a key and its value in a mapping.
func set(mapping *yaml.Node, pair []*yaml.Node) {
	for old := range slices.Chunk(mapping.Content, 2) {
		if old[0].Value == pair[0].Value {
			old[1] = pair[1]
			return
		}
	}
	mapping.Content = append(mapping.Content, pair...)
}
