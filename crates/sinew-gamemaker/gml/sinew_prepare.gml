// Handing BBMOD's models and animations to the library. Each remembers what it has become there.

/// @func sinew_prepare(_model, _animation)
/// @desc Hands an animation to Sinew now, which takes some milliseconds, and not when it is first played.
/// @param {Struct.BBMOD_Model} _model A loaded model.
/// @param {Struct.BBMOD_Animation} _animation A loaded animation of it.
function sinew_prepare(_model, _animation)
{
	__sinew_clip(__sinew_rig(_model), _animation);
}

function __sinew_rig(_model)
{
	if (!_model.IsLoaded)
	{
		throw new BBMOD_Exception("Sinew: the model has not been loaded yet");
	}
	_model[$ "__sinewRig"] ??= new __SINEW_Rig(_model);
	return _model.__sinewRig;
}

function __SINEW_Rig(_model) constructor
{
	var _buffer = __sinew_scratch(0);
	__sinew_write_skeleton(_model, _buffer);
	Handle = new __SINEW_Handle(sinew_native_model_load(buffer_get_address(_buffer), buffer_tell(_buffer)));

	// The length of a pose array.
	Floats = max(_model.NodeCount, _model.BoneCount) * 8;

	// What undoes each node's offset.
	BindPose = array_create(Floats, 0);
	_buffer = __sinew_scratch(Floats * 4);
	__sinew_check(sinew_native_model_bind_pose(Handle.Number, buffer_get_address(_buffer), buffer_get_size(_buffer)));
	__sinew_read_floats(_buffer, BindPose);
}

/// Writes a .bbmod with no meshes, which a frozen model could not give.
function __sinew_write_skeleton(_model, _buffer)
{
	buffer_write(_buffer, buffer_string, "BBMOD");
	buffer_write(_buffer, buffer_u8, 3);
	buffer_write(_buffer, buffer_u8, 4);
	buffer_write(_buffer, buffer_u32, 0);
	buffer_write(_buffer, buffer_u32, _model.NodeCount);
	_model.RootNode.to_buffer(_buffer);
	buffer_write(_buffer, buffer_u32, _model.BoneCount);
	for (var _bone = 0; _bone < _model.BoneCount; ++_bone)
	{
		buffer_write(_buffer, buffer_f32, _bone);
		for (var _part = 0; _part < 8; ++_part)
		{
			buffer_write(_buffer, buffer_f32, _model.__offsetArray[_bone * 8 + _part]);
		}
	}
	buffer_write(_buffer, buffer_u32, 0);
}

/// The handle of an animation for a rig, with all the events that it has by now.
function __sinew_clip(_rig, _animation)
{
	if (!_animation.IsLoaded)
	{
		throw new BBMOD_Exception("Sinew: the animation has not been loaded yet");
	}
	_animation[$ "__sinewClips"] ??= {};
	var _key = string(_rig.Handle.Number);
	var _clip = _animation.__sinewClips[$ _key];
	if (_clip == undefined)
	{
		var _buffer = __sinew_scratch(0);
		_animation.to_buffer(_buffer);
		var _number = sinew_native_clip_load(_rig.Handle.Number, buffer_get_address(_buffer), buffer_tell(_buffer));
		// It keeps the rig, so that a later clone of the model finds the same one.
		_clip = { Handle: new __SINEW_Handle(_number), Rig: _rig, EventsSent: 0 };
		_animation.__sinewClips[$ _key] = _clip;
	}
	// The list has a frame and a name for each event.
	var _events = _animation.__events;
	while (_clip.EventsSent * 2 < array_length(_events))
	{
		var _first = _clip.EventsSent * 2;
		__sinew_check(sinew_native_clip_add_event(_clip.Handle.Number, _events[_first], _events[_first + 1]));
		_clip.EventsSent += 1;
	}
	return _clip.Handle.Number;
}
