package otlp

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// eachMessage visits a list of messages, which is JSON inside a string, with the last text of each.
func eachMessage(list string, visit func(role string, text rawjson.String)) {
	// If the exporter cut the list short, it most likely did so in a text, which this ends.
	var s rawjson.Scanner
	s.Reset(slices.Concat([]byte(list), []byte(` "}]}]`)))
	for range s.Items() {
		var role, text rawjson.String
		for key := range s.Members() {
			switch string(key) {
			case "role":
				role = s.Value().Body()
			case "content":
				text = s.Value().Body()
			case "parts":
				for part := range s.Value().Items() {
					if body := part.Get("content").Body(); string(part.Get("type").Body()) == "text" && len(body) > 0 {
						text = body
					}
				}
			}
		}
		visit(string(role), text)
	}
}

// promptIn returns the last thing that a person typed. If onlyAtEnd is set, there is none unless the list
// ends with it: every later call of a turn repeats the whole history.
func promptIn(list string, onlyAtEnd bool) (prompt rawjson.String) {
	eachMessage(list, func(role string, text rawjson.String) {
		if role != "user" {
			if onlyAtEnd {
				prompt = nil
			}
		} else if typed := typedIn(text); len(typed) > 0 {
			prompt = typed
		}
	})
	return prompt
}

func replyIn(list string) (reply rawjson.String) {
	eachMessage(list, func(role string, text rawjson.String) {
		if role == "assistant" && len(text) > 0 {
			reply = text
		}
	})
	return reply
}

var (
	leadingContext  = regexp.MustCompile(`^(?:<current_datetime>[^<]*</current_datetime>| |\\[nr])+`)
	trailingContext = [][]byte{[]byte(`\n<system_reminder>`), []byte(`\n<reminder>`), []byte(`\n<tagged_files>`), []byte(`\n<current_datetime>`)}
)

// typedIn takes what was typed out of a message as the model got it.
func typedIn(text rawjson.String) rawjson.String {
	if _, request, ok := bytes.Cut(text, []byte("<userRequest>")); ok {
		text, _, _ = bytes.Cut(request, []byte("</userRequest>"))
	}
	text = text[len(leadingContext.Find(text.Head(256))):]
	for _, injected := range []string{"<skill-context", "<system_", "<environment_info>"} {
		if bytes.HasPrefix(text, []byte(injected)) {
			return nil
		}
	}
	for _, tag := range trailingContext {
		text, _, _ = bytes.Cut(text, tag)
	}
	for bytes.HasSuffix(text, []byte(`\n`)) && !bytes.HasSuffix(text, []byte(`\\n`)) {
		text = text[:len(text)-len(`\n`)]
	}
	return text
}
