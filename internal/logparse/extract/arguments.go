package extract

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// Arguments returns a tool's arguments, which some logs wrap in a string of JSON.
func Arguments(v rawjson.Value) rawjson.Value {
	if !bytes.HasPrefix(v.Body(), []byte("{")) {
		return v
	}
	if inner, err := rawjson.Parse([]byte(v.Body().Decode())); err == nil {
		return inner
	}
	return v
}

// ScalarArguments returns a JSON object of the arguments that can identify something, such as an owner,
// number or title. Bodies and file contents are left out.
func ScalarArguments(arguments rawjson.Value) string {
	const most, longest = 32, 512
	kept := map[string]any{}
	for key, v := range arguments.Members() {
		if len(kept) == most || len(key) > longest || len(v) > longest || string(key) == "content" {
			continue
		}
		if n, ok := v.Number(); ok {
			kept[key.Decode()] = n
		} else if v.IsString() {
			kept[key.Decode()] = v.Body().Decode()
		} else if v.IsTrue() || v.IsFalse() {
			kept[key.Decode()] = v.IsTrue()
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if len(kept) == 0 || encoder.Encode(kept) != nil {
		return ""
	}
	return strings.TrimSpace(text.String())
}

// PatchPaths returns the files that an apply_patch patch adds, changes, moves or deletes.
func PatchPaths(patch rawjson.String) []string {
	var paths []string
	for line := range patch.Lines() {
		if !bytes.HasPrefix(line, []byte("*** ")) || len(line) > 4*limits.Path {
			continue
		}
		switch verb, path, _ := strings.Cut(line.Decode(), ": "); verb {
		case "*** Add File", "*** Update File", "*** Delete File", "*** Move to":
			if paths = append(paths, strings.TrimSpace(path)); len(paths) == limits.TurnItems {
				return paths
			}
		}
	}
	return paths
}
