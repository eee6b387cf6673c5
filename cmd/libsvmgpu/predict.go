package main

import (
	"errors"
	"sync"

	"github.com/svmgpu/svmgpu/backend"
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// opened is a model that the caller predicts with. Its predictors keep the support vectors packed.
type opened struct {
	*svm.Model
	mutex      sync.Mutex
	predictors map[placement]*svm.Predictor
}

// placement is what tells a model's predictors apart.
type placement struct {
	threads      int
	small, onGPU bool
}

var models sync.Map // of *opened, by the caller's number

func (m *opened) isBrief(x dataset.Matrix) bool {
	vectors, _ := m.SupportVectors().Dims()
	rows, cols := x.Dims()
	return isBrief(float64(rows)*float64(max(vectors, len(m.Intercepts()))), cols)
}

// predictor returns the one that suits the rows of x.
func (m *opened) predictor(r resources, x dataset.Matrix) (p *svm.Predictor, err error) {
	chosen, key := svm.Resources{Threads: r.Threads}, placement{threads: r.Threads}
	// A pool that has started its GPUs would give them every job, however brief.
	if r.Backend != backend.CUDA && m.isBrief(x) {
		key.small = isSmall(m.SupportVectors())
	} else {
		pool, err := r.pool()
		if err != nil {
			return nil, err
		}
		chosen.Backend, _ = pool.ForPredict(m.Model, x)
		key.onGPU = chosen.Backend != nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if p = m.predictors[key]; p != nil {
		return p, nil
	}
	if key.small {
		chosen = smallResources(1)
	}
	if p, err = m.Predictor(chosen); err == nil {
		m.predictors[key] = p
	}
	return p, err
}

// openRequest readies a model. The caller must keep its support vectors until it has closed it.
type openRequest struct {
	Number int64 `json:"number"`
	Model  model `json:"model"`
}

func (r *openRequest) run(*job) (any, error) {
	m, err := r.Model.build()
	if err == nil {
		models.Store(r.Number, &opened{Model: m, predictors: map[placement]*svm.Predictor{}})
	}
	return nil, err
}

type closeRequest struct {
	Number int64 `json:"number"`
}

func (*closeRequest) brief() bool { return true }

func (r *closeRequest) run(j *job) (any, error) {
	if found, ok := models.LoadAndDelete(r.Number); ok {
		m := found.(*opened)
		for _, p := range m.predictors {
			p.Close()
		}
		j.dropped = uint64(m.SupportVectors().Size()) // which is about what packing them took
	}
	return nil, nil
}

type predictRequest struct {
	Number int64  `json:"number"`
	X      matrix `json:"x"`
	// Output is "labels", "values" or "probabilities".
	Output    string    `json:"output"`
	Resources resources `json:"resources"`
}

func (r *predictRequest) brief() bool {
	found, ok := models.Load(r.Number)
	return ok && r.Resources.Backend != backend.CUDA && found.(*opened).isBrief(r.X.borrow())
}

func (r *predictRequest) run(j *job) (any, error) {
	found, ok := models.Load(r.Number)
	if !ok {
		return nil, errors.New("the model is not open")
	}
	m, x := found.(*opened), r.X.borrow()
	predictor, err := m.predictor(r.Resources, x)
	if err != nil {
		return nil, err
	}
	kind, predict := m.Options().Type, predictor.Predict
	switch {
	case r.Output == "probabilities":
		predict = predictor.Probabilities
	case r.Output == "values" && !kind.IsRegressor():
		predict = predictor.DecisionValues
	}
	predicted, err := predict(j.ctx, x)
	if err != nil {
		return nil, err
	}
	return lendOutput(j, kind, predicted, r.Output), nil
}

// lendOutput returns part of a prediction as LIBSVM gives it. A label is a class's number, or for
// a one-class model 1 or −1, and a pair's decision value is positive for its first class.
func lendOutput(j *job, kind svm.Type, p *svm.Predictions, output string) *array {
	switch {
	case kind.IsRegressor():
		return lend(j, p.Targets)
	case output == "probabilities":
		return lend(j, p.Probabilities.Data, p.Probabilities.Rows, p.Probabilities.Cols)
	case output == "values":
		if kind.IsClassifier() {
			for k, value := range p.Values.Data {
				p.Values.Data[k] = -value
			}
		}
		return lend(j, p.Values.Data, p.Values.Rows, p.Values.Cols)
	case kind == svm.OneClass:
		for row, code := range p.Codes {
			p.Codes[row] = 2*code - 1
		}
	}
	return lend(j, p.Codes)
}
