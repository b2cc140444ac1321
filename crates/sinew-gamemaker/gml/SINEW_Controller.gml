/// @macro {String} A layer has entered a state, whose name is the event's data.
#macro SINEW_EV_STATE_ENTER "sinew_ev_state_enter"

/// @macro {String} A layer has left a state.
#macro SINEW_EV_STATE_EXIT "sinew_ev_state_exit"

/// @func SINEW_Machine(_model, _files, _animations)
/// @desc A controller's definition, which any number of `SINEW_Controller`s share.
/// @param {Struct.BBMOD_Model} _model A loaded model.
/// @param {Array<String>} _files A TOML file and those that it includes, or a QFSM file for each layer.
/// @param {Struct} _animations A loaded `BBMOD_Animation` under each name that the files play.
/// @throws {BBMOD_Exception} If a file has a mistake, with its line.
function SINEW_Machine(_model, _files, _animations) constructor
{
	Model = _model;
	Animations = _animations;

	var _rig = __sinew_rig(_model);
	__handle = new __SINEW_Handle(sinew_native_machine_create(_rig.Handle.Number));
	var _names = variable_struct_get_names(_animations);
	for (var _index = 0; _index < array_length(_names); ++_index)
	{
		var _clip = __sinew_clip(_rig, _animations[$ _names[_index]]);
		__sinew_check(sinew_native_machine_add_clip(__handle.Number, _clip, _names[_index]));
	}
	for (var _file = 0; _file < array_length(_files); ++_file)
	{
		__sinew_add_file(__handle.Number, _files[_file]);
	}

	/// @var {String} What looks like a mistake but is none for certain, or an empty text.
	Warnings = __sinew_check_text(sinew_native_machine_build(__handle.Number));
}

function __sinew_add_file(_machine, _path)
{
	if (!file_exists(_path))
	{
		throw new BBMOD_Exception("Sinew: there is no file " + _path);
	}
	var _file = buffer_load(_path);
	var _start = string_byte_length(_path) + 1;
	var _size = _start + buffer_get_size(_file);
	var _buffer = __sinew_scratch(_size);
	buffer_write(_buffer, buffer_string, _path);
	buffer_copy(_file, 0, buffer_get_size(_file), _buffer, _start);
	buffer_delete(_file);
	__sinew_check(sinew_native_machine_add_file(_machine, buffer_get_address(_buffer), _size));
}

/// @func SINEW_Controller(_machine[, _paused])
/// @extends SINEW_Character
/// @desc A character whose state machines decide what to play.
function SINEW_Controller(_machine, _paused = false): SINEW_Character(_machine.Model, _paused) constructor
{
	/// @var {Struct.SINEW_Machine}
	Machine = _machine;

	static __create = function ()
	{
		return sinew_native_controller_create(Machine.__handle.Number);
	};

	static __event_data = function (_name, _subject)
	{
		var _isOfState = (_name == SINEW_EV_STATE_ENTER || _name == SINEW_EV_STATE_EXIT);
		return _isOfState ? _subject : Machine.Animations[$ _subject];
	};

	/// @func set_flag(_name, _isOn)
	static set_flag = function (_name, _isOn)
	{
		__sinew_check(sinew_native_controller_set_flag(__number(), _name, _isOn));
		return self;
	};

	/// @func trigger(_name)
	static trigger = function (_name)
	{
		__sinew_check(sinew_native_controller_trigger(__number(), _name));
		return self;
	};

	/// @func set_float(_name, _value)
	static set_float = function (_name, _value)
	{
		__sinew_check(sinew_native_controller_set_float(__number(), _name, _value));
		return self;
	};

	/// @func get_state([_layer])
	/// @return {String} The state of a layer, by default the first.
	static get_state = function (_layer = "")
	{
		return __sinew_check_text(sinew_native_controller_state(__number(), _layer));
	};
}
