// Calls to Sinew's library, and the handles that it gives.

/// Passes on a number, or throws the error that it stands for.
function __sinew_check(_answer)
{
	if (_answer < 0)
	{
		throw new BBMOD_Exception("Sinew: " + sinew_native_error());
	}
	return _answer;
}

/// The same for a text, which is empty after an error.
function __sinew_check_text(_answer)
{
	if (_answer == "")
	{
		var _error = sinew_native_error();
		if (_error != "")
		{
			throw new BBMOD_Exception("Sinew: " + _error);
		}
	}
	return _answer;
}

/// One buffer for all calls, at its start and with at least this size.
function __sinew_scratch(_size)
{
	static _buffer = buffer_create(1024, buffer_grow, 1);
	if (buffer_get_size(_buffer) < _size)
	{
		buffer_resize(_buffer, _size);
	}
	buffer_seek(_buffer, buffer_seek_start, 0);
	return _buffer;
}

/// Fills an array with a buffer's next floats.
function __sinew_read_floats(_buffer, _array)
{
	var _index = 0;
	repeat (array_length(_array))
	{
		_array[@ _index++] = buffer_read(_buffer, buffer_f32);
	}
}

/// Owns a handle of the library's, until `destroy` or until it is collected.
function __SINEW_Handle(_number) constructor
{
	// The list of all handles keeps this, but not its owner.
	Record = { Number: __sinew_check(_number), Owner: weak_ref_create(self) };
	Number = _number;
	__sinew_watch(Record);

	static destroy = function ()
	{
		__sinew_release(Record);
	};
}

function __sinew_release(_record)
{
	if (_record.Number != undefined)
	{
		sinew_native_destroy(_record.Number);
		_record.Number = undefined;
	}
}

/// For each new handle a few old ones are looked at, so those of collected owners never pile up.
function __sinew_watch(_record)
{
	static _records = [];
	static _next = 0;
	array_push(_records, _record);
	repeat (4)
	{
		_next = (_next + 1) % array_length(_records);
		var _old = _records[_next];
		if (_old.Number == undefined || !weak_ref_alive(_old.Owner))
		{
			__sinew_release(_old);
			_records[@ _next] = _records[array_length(_records) - 1];
			array_pop(_records);
		}
	}
}
