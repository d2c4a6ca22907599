// Package bert runs a BERT sentence encoder on the CPU, without cgo.
//
// The weights are used where they lie in a memory-mapped safetensors file, so a model opens in a
// few milliseconds. That works because the vector instructions run across tokens and not across
// weights: activations are kept in panels of 16 tokens, and each weight is broadcast over a panel.
package bert

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"sync"
)

// The files of a model.
const (
	WeightsFile    = "model.safetensors"
	VocabularyFile = "vocab.txt"
)

// A Shape is the size of an encoder. Width, Inner and Width/Heads are multiples of 8.
type Shape struct {
	Layers, Heads, Width, Inner, Positions int
}

// A Model turns text into vectors. It is safe for concurrent use.
type Model struct {
	shape      Shape
	vocabulary *Vocabulary
	file       *tensors

	words, positions, segments []float32
	inputNorm                  affine
	layers                     []layer
	scratch                    sync.Pool
}

// An affine is the parameters of a linear map or of a normalisation.
type affine struct{ weight, bias []float32 }

type layer struct {
	query, key, value, mix, mixNorm, expand, contract, outputNorm affine
}

// Open maps the model in a folder.
func Open(folder string, shape Shape) (*Model, error) {
	pieces, err := os.ReadFile(filepath.Join(folder, VocabularyFile))
	if err != nil {
		return nil, err
	}
	file, err := openTensors(filepath.Join(folder, WeightsFile))
	if err != nil {
		return nil, err
	}
	m := &Model{shape: shape, vocabulary: NewVocabulary(string(pieces)), file: file}
	m.scratch.New = func() any { return new(scratch) }

	width := shape.Width
	load := func(name string, outputs, inputs int) affine {
		return affine{file.floats(name+".weight", outputs*inputs), file.floats(name+".bias", outputs)}
	}
	m.words = file.floats("embeddings.word_embeddings.weight", len(m.vocabulary.ids)*width)
	m.positions = file.floats("embeddings.position_embeddings.weight", shape.Positions*width)
	m.segments = file.floats("embeddings.token_type_embeddings.weight", 2*width)
	m.inputNorm = load("embeddings.LayerNorm", width, 1)
	for i := range shape.Layers {
		at := fmt.Sprintf("encoder.layer.%d.", i)
		m.layers = append(m.layers, layer{
			query: load(at+"attention.self.query", width, width), key: load(at+"attention.self.key", width, width),
			value: load(at+"attention.self.value", width, width), mix: load(at+"attention.output.dense", width, width),
			mixNorm: load(at+"attention.output.LayerNorm", width, 1), expand: load(at+"intermediate.dense", shape.Inner, width),
			contract: load(at+"output.dense", width, shape.Inner), outputNorm: load(at+"output.LayerNorm", width, 1),
		})
	}
	if file.err != nil {
		return nil, errors.Join(file.err, m.Close())
	}
	return m, nil
}

// Close unmaps the weights. No call of Embed may be under way.
func (m *Model) Close() error { return m.file.mapping.Unmap() }

// Embed returns the unit vector of the first maxTokens tokens of a text: the mean of their encodings.
func (m *Model) Embed(text string, maxTokens int) []float32 {
	tokens := m.vocabulary.Encode(text, min(maxTokens, m.shape.Positions))
	s := m.scratch.Get().(*scratch)
	defer m.scratch.Put(s)
	encoded := m.encode(tokens, s)

	vector := make([]float32, m.shape.Width)
	var squares float64
	for feature := range vector {
		for token := range tokens {
			vector[feature] += encoded.panel(token / lanes)[feature*lanes+token%lanes]
		}
		squares += float64(vector[feature] * vector[feature])
	}
	for feature := range vector {
		vector[feature] /= float32(math.Sqrt(squares))
	}
	return vector
}
