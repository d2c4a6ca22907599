package openai

import (
	"bytes"
	"encoding/json"
)

// masked returns data as JSON, with the secrets masked in every string. The strings are filtered
// one by one, because JSON's escapes would hide a secret from a rule that was written for plain text.
func (c Client) masked(data any) (json.RawMessage, error) {
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var plain any
	if err := decoder.Decode(&plain); err != nil {
		return nil, err
	}
	return json.Marshal(c.mask(plain))
}

func (c Client) mask(value any) any {
	switch value := value.(type) {
	case string:
		clean, _ := c.secrets.Redact(value)
		return clean
	case []any:
		for i, item := range value {
			value[i] = c.mask(item)
		}
	case map[string]any:
		for name, item := range value {
			value[name] = c.mask(item)
		}
	}
	return value
}
