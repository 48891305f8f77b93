"""Right answers to lessons 00 to 05, written unlike the worked ones: with loops, helpers and plain lists."""

from textwrap import dedent

_SOURCES = {
    "classifiers.rules": """
        def my_classify_animal(fur, feathers, scales, gills):
            if not (fur or feathers or gills):
                return "reptile" if scales else "amphibian"
            return "fish" if gills else "bird" if feathers else "mammal"
    """,
    "classifiers.shape": "my_answer = (150,)",
    "classifiers.nearest_centre": """
        import math

        def my_nearest_centre(point, centres):
            best = 0
            for i in range(len(centres)):
                if math.dist(point, centres[i]) <= math.dist(point, centres[best]):
                    best = i
            return best
    """,
    "scaling.min_max": """
        def squeeze(column, by):
            return (column - min(by)) / ((max(by) - min(by)) or 1)

        def my_min_max(train, test):
            tables = np.zeros(train.shape), np.zeros(test.shape)
            for j in range(train.shape[1]):
                tables[0][:, j] = squeeze(train[:, j], train[:, j])
                tables[1][:, j] = squeeze(test[:, j], train[:, j])
            return tables
    """,
    "scaling.outside": "my_answer = 15 / 10",
    "scaling.standardise": """
        def my_standardise(train, test):
            middle = sum(train) / len(train)
            spread = np.sqrt(sum((row - middle) ** 2 for row in train) / len(train))
            return [(rows - middle) / spread for rows in (train, test)]
    """,
    "scaling.one_hot": """
        def my_one_hot(labels, classes):
            return [[float(label == name) for name in classes] for label in labels]
    """,
    "neuron.output": """
        def my_neuron(inputs, weights, bias):
            total = bias
            for j, weight in enumerate(weights):
                total = total + weight * inputs[:, j]
            return sigmoid(total)
    """,
    "neuron.boundary": "my_answer = 3 / 4",
    "neuron.sigmoid_slope": """
        def my_sigmoid_slope(sums):
            return [sigmoid(s) - sigmoid(s) ** 2 for s in sums]
    """,
    "neuron.step": """
        def my_step(position, slopes, learning_rate):
            return [position[i] - slopes[i] * learning_rate for i in range(len(position))]
    """,
    "backprop.count": "my_answer = 6 * 5 + 3 * 7",
    "backprop.forward": """
        def one_layer(signal, table, shifts):
            totals = np.zeros((len(signal), len(shifts)))
            for j in range(len(shifts)):
                totals[:, j] = shifts[j] + (signal * table[:, j]).sum(axis=1)
            return totals

        def my_forward(inputs, weights, biases):
            if not weights:
                return [], [inputs]
            first = one_layer(inputs, weights[0], biases[0])
            later_sums, later_signals = my_forward(sigmoid(first), weights[1:], biases[1:])
            return [first] + later_sums, [inputs] + later_signals
    """,
    "backprop.output_deltas": """
        def my_output_deltas(outputs, expecteds):
            return [[(o - e) * (o - o * o) for o, e in zip(*pair)] for pair in zip(outputs, expecteds)]
    """,
    "backprop.hidden_deltas": """
        def my_hidden_deltas(sums, next_weights, next_deltas):
            result = sigmoid_slope(sums)
            for r in range(len(sums)):
                for n in range(len(next_weights)):
                    result[r, n] *= sum(w * d for w, d in zip(next_weights[n], next_deltas[r]))
            return result
    """,
    "backprop.weight_slopes": """
        def my_weight_slopes(inputs, deltas):
            return sum(np.outer(x, d) for x, d in zip(inputs, deltas)) / len(deltas)
    """,
    "backprop.backprop": """
        def my_backprop(inputs, expecteds, weights, biases):
            z, a = forward(inputs, weights, biases)
            d = output_deltas(a[-1], expecteds)
            w, b, i = [], [], len(weights)
            while i > 0:
                i -= 1
                w.append(weight_slopes(a[i], d))
                b.append(sum(d) / len(d))
                if i > 0:
                    d = hidden_deltas(z[i - 1], weights[i], d)
            return w[::-1], b[::-1]
    """,
    "backprop.gradient_check": """
        TINY = 1e-6

        def my_gradient_check(error_of, table):
            found = []
            for push in np.eye(table.size):
                found.append((error_of(table + TINY * push.reshape(table.shape)) - error_of(table)) / TINY)
            return np.reshape(found, table.shape)
    """,
    "backprop.train": """
        def my_train(inputs, expecteds, weights, biases, learning_rate, epochs):
            w, b, history = [x.copy() for x in weights], [x.copy() for x in biases], []
            while len(history) < epochs:
                history.append(error(inputs, expecteds, w, b))
                dw, db = backprop(inputs, expecteds, w, b)
                for i in range(len(w)):
                    w[i] -= dw[i] * learning_rate
                    b[i] -= db[i] * learning_rate
            return w, b, history
    """,
    "iris.train_by_row": """
        def learn_from(x, y, tables, biases, rate):
            slopes = backprop(np.array([x]), np.array([y]), tables, biases)[0]
            for i in range(len(tables)):
                tables[i] = tables[i] - rate * slopes[i]

        def my_train_by_row(inputs, expecteds, weights, biases, learning_rate, epochs):
            tables = list(weights)
            for x, y in list(zip(inputs, expecteds)) * epochs:
                learn_from(x, y, tables, biases, learning_rate)
            return tables
    """,
    "iris.interpret_output": """
        def my_interpret_output(output):
            if output[0] == max(output):
                return "setosa"
            return "versicolor" if output[1] > output[2] else "virginica"
    """,
    "iris.validate": """
        def my_validate(outputs, expecteds, interpret_output):
            hits = [interpret_output(outputs[i]) == expecteds[i] for i in range(len(outputs))]
            return sum(hits), len(hits), np.mean(hits)
    """,
    "iris.predict": """
        def my_predict(inputs, weights, biases, classes):
            names = []
            for output in forward(inputs, weights, biases)[1][-1].tolist():
                names.append(classes[output.index(max(output))])
            return names
    """,
    "iris.unshuffled": "my_answer = 10",
    "wine.layers": "my_answer = [13, 7, 3]",
    "wine.prepare": """
        def my_prepare(train, test):
            both = min_max(train.inputs, test.inputs)
            return both[0], one_hot(list(train.labels), train.classes), both[1]
    """,
    "wine.confusion": """
        def my_confusion_matrix(labels, predicted, classes):
            pairs = list(zip(labels, predicted))
            return [[pairs.count((true, called)) for called in classes] for true in classes]
    """,
    "wine.new_wine": """
        def my_classify_one(measurements, scaler, network, classes):
            (output,) = network.outputs(scaler.transform([measurements]))
            return max(zip(output, classes))[1]
    """,
}
ANSWERS = {name: dedent(source) for name, source in _SOURCES.items()}
